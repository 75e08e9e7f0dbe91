import SceneCore

extension Diagnostic.Code {
  package static let unusedAllowance = Self("unused-allowance")
}

/// The findings that a repository accepts, each with its reason, in `.scene-policy.json`.
package struct AllowList {
  private struct Entry {
    let code: String
    /// The real path of the file or folder that it is for.
    let scope: String
    let containing: String?
    let place: SourcePlace
    var isUsed = false
  }

  private static let fileName = ".scene-policy.json"
  /// Finding an entry's line takes a pass over the file.
  private static let mostEntries = 1_000

  private var entries: [Entry] = []
  /// What is wrong with the files. One that has a fault accepts nothing.
  package private(set) var faults: [Diagnostic] = []

  /// Reads the file in or beside each of `paths`, and those above, up to the top of the repository.
  package init(near paths: [String], limits: Limits) {
    var seen: Set<String> = []
    for path in paths where path != "-" {
      var folder = FileStatus.isFolder(path) ? path : FilePaths.folder(of: path)
      while let real = FilePaths.real(folder.isEmpty ? "." : folder), seen.insert(real).inserted {
        let file = FilePaths.resolve(Self.fileName, from: folder)
        do {
          if FileStatus(file)?.isRegularFile == true {
            entries += try Self.entries(in: SourceFile(path: file, limits: limits), real, limits)
          }
        } catch {
          faults.append(error)
        }
        if FileStatus("\(real)/.git") != nil { break }
        folder = FilePaths.resolve("..", from: folder)
      }
    }
  }

  private static func entries(in file: SourceFile, _ folder: String, _ limits: Limits)
    throws(Diagnostic) -> [Entry]
  {
    try file.readingJSON(limits: limits) { root throws(Diagnostic) in
      try root.checkKeys(["allow"], in: "`\(fileName)`")
      let nodes = try root["allow"]?.elements() ?? []
      guard nodes.count <= mostEntries else {
        throw root.diagnostic(
          .limitExceeded, "`allow` has more than \(mostEntries) entries",
          help: "give one entry a folder as its `path`")
      }
      return try nodes.map { node throws(Diagnostic) in
        let owner = "an entry of `allow`"
        try node.checkKeys(["code", "path", "containing", "reason"], in: owner)
        let code = try node.string("code", in: owner)
        guard try node["reason"]?.string().contains(where: { !$0.isWhitespace }) == true else {
          throw node.diagnostic(
            .missingKey, "\(owner) needs a `reason`", help: "say why \(code.quoted) may stay")
        }
        let path = FilePaths.resolve(try node["path"]?.string() ?? "", from: folder)
        return Entry(
          code: code, scope: Survey.identity(of: path),
          containing: try node["containing"]?.string(), place: node.place())
      }
    }
  }

  package mutating func allow(_ finding: Diagnostic) -> Bool {
    var isAllowed = false
    for (index, entry) in entries.enumerated() where entry.code == finding.code.rawValue {
      guard let file = finding.file, Self.holds(entry.scope, Survey.identity(of: file)),
        entry.containing.map(finding.message.contains) != false
      else { continue }
      entries[index].isUsed = true
      isAllowed = true
    }
    return isAllowed
  }

  /// A warning for each entry that matched nothing, though all that it is for was checked.
  package func unused(afterChecking paths: [String]) -> [Diagnostic] {
    let folders = paths.filter(FileStatus.isFolder).map(Survey.identity)
    return entries.filter { entry in
      !entry.isUsed && folders.contains { Self.holds($0, entry.scope) }
    }
    .map {
      Diagnostic(
        .unusedAllowance, "this accepts \($0.code.quoted), but there is no such finding",
        severity: .warning, at: $0.place, help: "remove the entry, or mend its `code` or `path`")
    }
  }

  private static func holds(_ folder: String, _ path: String) -> Bool {
    path == folder || path.hasPrefix(folder == "/" ? folder : folder + "/")
  }
}
