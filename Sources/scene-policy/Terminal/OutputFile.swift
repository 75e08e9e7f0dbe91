import Foundation
import PolicyHost

extension Diagnostic.Code {
  static let unwritableFile = Self("unwritable-file")
}

/// A file that a command writes. It is replaced whole or not at all, through any symbolic links.
/// A pipe, a device or a name such as `/dev/stdout` is written to as it is.
struct OutputFile {
  let path: String

  init(_ path: String) { self.path = path }

  /// Replaces or makes the file, unless it is a Lua file, or one of `inputs` under any name.
  func write(_ text: String, sparing inputs: Set<String> = []) throws(Diagnostic) {
    if let old = FileStatus(path), old.isRegularFile,
      FilePaths.real(path)?.fileExtension.asciiLowercased == "lua"
        || inputs.contains(where: { FileStatus($0)?.identity == old.identity })
    {
      throw Diagnostic(
        .unwritableFile, "\(path.quoted) is a source file, and would be lost",
        help: "name another file for the output")
    }
    try replace(with: text)
  }

  /// Makes the file unless its name is taken, even by a broken link. Returns whether it did.
  func create(_ text: String) throws(Diagnostic) -> Bool {
    guard FileStatus(path, followingLinks: false) == nil else { return false }
    try replace(with: text)
    return true
  }

  /// Replaces or makes the file, and any folders above it.
  func replace(with text: String) throws(Diagnostic) {
    guard !path.isEmpty else { throw Diagnostic(.unwritableFile, "the output's path is empty") }
    let data = Data(text.utf8)
    do {
      switch try destination() {
      case .descriptor(let number): try FileHandle(fileDescriptor: number).write(contentsOf: data)
      case .file(let url):
        let old = FileStatus(path)
        // A rename would pay no heed to a file's being read-only.
        if old != nil, access(path, W_OK) != 0 { throw POSIXError(.EACCES) }
        try FileManager.default.createDirectory(
          at: url.deletingLastPathComponent(), withIntermediateDirectories: true)
        try data.write(to: url, options: old?.isRegularFile == false ? [] : .atomic)
        if let old, old.isRegularFile { chmod(path, old.permissions) }
      }
    } catch {
      let cause = (error as NSError).userInfo[NSUnderlyingErrorKey] as? any Error ?? error
      let number = Int32((cause as NSError).code)
      let isFoldersFault = number == EBUSY || number == EACCES && access(path, W_OK) == 0
      throw Diagnostic(
        .unwritableFile, "cannot write \(path.quoted): \(FileFailure.reason(number))",
        help: isFoldersFault
          ? "a file is replaced whole, so its folder must be writable; in a container, mount the folder"
          : nil)
    }
  }

  /// Whether writing both would lose one of them.
  func collides(with other: OutputFile) -> Bool {
    let places = [self, other].map { try? $0.destination() }
    guard let own = FileStatus(path), let others = FileStatus(other.path) else {
      return places[0] == places[1]
    }
    // Streams, such as standard output and error on one terminal, keep all that they are given.
    if case (.descriptor, .descriptor) = (places[0], places[1]) { return false }
    return own.isRegularFile && own.identity == others.identity
  }

  /// Throws if standard output or error goes to this file, since one of the two would be lost.
  func checkIsNotRedirectedTo() throws(UsageError) {
    guard ["/dev/fd/1", "/dev/fd/2"].contains(where: { collides(with: OutputFile($0)) }) else {
      return
    }
    throw UsageError(
      "the command's own output already goes to \(path.quoted)", help: "name another file")
  }

  private enum Destination: Equatable {
    /// A path with no links in it. The file need not exist.
    case file(URL)
    /// One that the process has open. Opened anew, a shell's `>>` would lose what it held.
    case descriptor(Int32)
  }

  private static let mostLinks = 40

  private func destination() throws -> Destination {
    var path = path
    for _ in 0...Self.mostLinks {
      let given = FilePaths.folder(of: path)
      let folder =
        FilePaths.real(given.isEmpty ? "." : given) ?? URL(filePath: given).standardizedFileURL.path
      if folder == FilePaths.real("/dev/fd"), let number = Int32(path.fileName) {
        return .descriptor(number)
      }
      guard let target = try? FileManager.default.destinationOfSymbolicLink(atPath: path) else {
        return .file(URL(filePath: "\(folder)/\(path.fileName)"))
      }
      path = target.hasPrefix("/") ? target : "\(folder)/\(target)"
    }
    throw POSIXError(.ELOOP)
  }
}
