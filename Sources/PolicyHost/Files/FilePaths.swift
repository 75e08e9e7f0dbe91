import Foundation

/// Paths as text. They stay relative when they were given so, for short messages and reports.
enum FilePaths {
  /// Empty for a bare name.
  static func folder(of path: String) -> String {
    guard let slash = path.utf8.lastIndex(of: UInt8(ascii: "/")) else { return "" }
    return slash == path.startIndex ? "/" : String(path[..<slash])
  }

  /// `path` as seen from `folder`, without needless `.` and `..`.
  static func resolve(_ path: String, from folder: String) -> String {
    let whole = folder.isEmpty || path.utf8.first == UInt8(ascii: "/") ? path : "\(folder)/\(path)"
    var parts: [String] = []
    var climbed = false
    for part in whole.unicodeScalars.split(separator: "/").map(String.init) where part != "." {
      if part == "..", let last = parts.last, last != ".." {
        parts.removeLast()
        climbed = true
      } else {
        parts.append(part)
      }
    }
    let short = (whole.utf8.first == UInt8(ascii: "/") ? "/" : "") + parts.joined(separator: "/")
    // Through a symbolic link, `..` leads elsewhere.
    if climbed, real(short) != real(whole) { return whole }
    return short.isEmpty ? "." : short
  }

  /// The one name of a file, however it is reached; nil if there is no such file.
  static func real(_ path: String) -> String? {
    guard let resolved = realpath(path, nil) else { return nil }
    defer { free(resolved) }
    return String(cString: resolved)
  }

  static func isFolder(_ path: String) -> Bool {
    var status = stat()
    return stat(path, &status) == 0 && status.st_mode & S_IFMT == S_IFDIR
  }

  /// The files in a folder or below whose names pass `test`, in order.
  ///
  /// Hidden folders and those of package managers are left out, and no folder is entered twice.
  static func files(
    in folder: String, where test: (String) -> Bool, unreadable: (String) -> Void = { _ in }
  ) -> [String] {
    var found: [String] = []
    var entered: Set<String> = []
    func visit(_ folder: String) {
      guard entered.insert(real(folder) ?? folder).inserted else { return }
      guard let names = try? FileManager.default.contentsOfDirectory(atPath: folder) else {
        return unreadable(folder)
      }
      for name in names.sorted() where name.utf8.first != UInt8(ascii: ".") {
        let path = folder == "." ? name : "\(folder)/\(name)"
        if isFolder(path) {
          if !foreignFolders.contains(name) { visit(path) }
        } else if test(name) {
          found.append(path)
        }
      }
    }
    visit(resolve(folder, from: ""))
    return found
  }

  private static let foreignFolders: Set = ["node_modules", "lua_modules", "Pods", "DerivedData"]
}
