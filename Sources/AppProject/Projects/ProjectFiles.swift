import SceneCore

extension Diagnostic.Code {
  package static let invalidProject = Self("invalid-project")
  package static let projectCycle = Self("project-cycle")
  package static let notRead = Self("not-read")
}

/// Where the files that a project names come from. They are only ever read, never run.
struct ProjectFiles {
  /// A project may be this many times the limit on other files.
  private static let projectSizeFactor = 16

  let limits: Limits
  /// Told each path that is asked for, found or not.
  var willRead: (_ path: String) -> Void = { _ in }

  /// Nil for a file that is absent. A pipe or a device counts as absent: reading it might never end.
  func read(_ path: String) throws(Diagnostic) -> SourceFile? {
    willRead(path)
    guard FileStatus(path)?.isRegularFile == true else { return nil }
    var limits = limits
    if path.fileExtension == "pbxproj" {
      limits.fileSize = min(limits.fileSize, .max / Self.projectSizeFactor) * Self.projectSizeFactor
    }
    return try SourceFile(path: path == "-" ? "./-" : path, limits: limits)
  }
}
