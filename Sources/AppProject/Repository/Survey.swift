import SceneCore

extension Diagnostic.Code {
  package static let noApp = Self("no-app")
}

/// What one argument of `check` or `init --from` holds: its iOS apps, and its other files.
package struct Survey {
  static let otherTarget = SkipReason(
    "other-target", "file that no iOS app uses", "files that no iOS app uses", .countOnly)

  static let unwrittenSettings = SkipReason(
    "unwritten-settings", "xcconfig file that CocoaPods or Flutter has yet to write",
    "xcconfig files that CocoaPods or Flutter has yet to write", .countOnly)

  package internal(set) var apps: [FoundApp] = []
  /// The files that are no part of an app, each to be checked by itself.
  package internal(set) var files: [String] = []
  package private(set) var associationFiles: [FoundAssociationFile] = []
  /// About projects, rather than about one of the apps.
  package internal(set) var findings: [Diagnostic] = []
  /// What could not be read at all.
  package internal(set) var failures: [Diagnostic] = []
  /// The projects, plists and entitlements that the apps were read from, by their real paths.
  package internal(set) var appFiles: Set<String> = []
  package internal(set) var skipped: SkippedPaths

  /// Whether it was a folder or a project, with neither an app nor a policy that could be read.
  package private(set) var lacksApp = false

  let checker: Checker
  let sources: SourceLibrary
  /// In place of each project's default.
  let configuration: String?
  var limits: Limits { checker.limits }
  /// Folders whose plists are accounted for by a project that was read.
  var coveredFolders: Set<String> = []
  /// Folders with a project that was read, if not all of its plists.
  var projectFolders: Set<String> = []
  /// The plists and entitlements of those projects' other targets.
  var otherTargetFiles: Set<String> = []
  /// Folders whose project is described in a way that is not read.
  var generatedFolders: Set<String> = []

  package init(
    _ argument: String, checker: Checker, configuration: String? = nil,
    skipped: SkippedPaths = SkippedPaths()
  ) {
    self.checker = checker
    sources = SourceLibrary(limits: checker.limits)
    self.configuration = configuration
    self.skipped = skipped
    let path = argument == "-" ? argument : FilePaths.resolve(argument, from: "")
    let isFolder = path != "-" && FileStatus.isFolder(path)
    let exists = path != "-" && FileStatus(path) != nil
    if exists, ProjectGenerator(fileNamed: path.fileName) != nil {
      survey(folder: ProjectGenerator.folder(describedBy: path))
    } else if isFolder,
      path.fileExtension == "xcworkspace" || ProjectGenerator.hasOnlyNewFormat(path)
    {
      survey(folder: FilePaths.folder(of: path))
    } else if exists, ["xcodeproj", "pbxproj"].contains(path.fileExtension) {
      addProject(path, isNamed: true)
    } else if isFolder {
      survey(folder: path)
    } else {
      add(named: argument)
    }
    let root = isFolder && !path.fileExtension.hasPrefix("xc") ? path : FilePaths.folder(of: path)
    let scripts = RepositoryScripts(folder: Self.key(root), limits: limits)
    for app in apps { app.findings += app.findingsAsAWhole(among: apps, scripts: scripts) }
    for (app, findings) in zip(apps, apps.map { $0.findingsNamingApps(among: apps) }) {
      app.findings = findings
    }
    findings += ConfigurationCheck.findings(between: apps)
    guard files != [argument], apps.isEmpty, failures.isEmpty else { return }
    lacksApp = !files.contains { $0.fileExtension == "lua" }
    // A folder of pushes is no repository, and any other finding here says why there is no app.
    let hasCause = findings.contains { $0.code != .associationFileNotServed }
    guard !hasCause, files.allSatisfy(associationFiles.map(\.path).contains) else { return }
    findings.append(
      Diagnostic(
        .noApp, "no iOS app was found here, so none was checked", severity: .note,
        at: SourcePlace(file: path),
        help: "if a tool generates the Xcode project, run it first; or name the app's Info.plist"))
  }

  private mutating func add(named path: String) {
    // Looking at a pipe would use it up.
    let isRegular = path != "-" && FileStatus(path)?.isRegularFile == true
    switch isRegular && path.fileExtension != "lua" ? FoundFile(path, checker: checker) : .other {
    case .expo: return addExpo(path, isNamed: true)
    case .expoScript: return addExpo(script: path)
    case .association: associationFiles.append(.init(path, below: "", limits: limits))
    default: break
    }
    files.append(path)
  }

  private mutating func survey(folder: String) {
    let root = folder.isEmpty ? "." : folder
    var walker = FolderWalker(filesNamed: FoundFile.mayBeRead)
    walker.rules += [.vendored, .submodules(of: root), .built, .cmakeOutput, .ignored(below: root)]
    let contents = walker.contents(of: root, skipped: &skipped)
    failures = contents.failures
    if contents.files.isEmpty, failures.isEmpty {
      failures.append(
        Diagnostic(
          .unreadableFile, "the folder \(root.quoted) holds nothing to check",
          at: SourcePlace(file: root),
          help: "it needs an Xcode project, or files whose names end in "
            + FoundFile.extensions.map { ".\($0)" }.listed()))
    }
    let found = withoutStrayLinks(
      contents.files.map { (path: $0, kind: FoundFile($0, checker: checker)) })
    func paths(_ kind: FoundFile) -> [String] { found.filter { $0.kind == kind }.map(\.path) }

    for path in paths(.project) { addProject(path, isNamed: false) }
    for generator in ProjectGenerator.allCases { add(generator, at: paths(.generator(generator))) }
    let scripts = paths(.expoScript).filter { script in
      !paths(.expo).contains { FilePaths.folder(of: $0) == FilePaths.folder(of: script) }
    }
    for path in paths(.expo) + scripts {
      // Once `expo prebuild` has run, or in an app that never uses it, the project is what ships.
      if projectFolders.contains(FilePaths.resolve("ios", from: FilePaths.folder(of: path))) {
        skipped.add(path, because: Self.otherTarget)
      } else if scripts.contains(path) {
        addExpo(script: path)
      } else {
        addExpo(path, isNamed: false)
      }
    }
    let alone = addApps(plists: paths(.plist), entitlements: paths(.entitlements))
    for (path, kind) in found {
      if kind == .other {
        skipped.add(path, because: .otherKind)
      } else if kind == .association {
        add(associationFile: path, below: root)
      } else if kind == .routing || alone.contains(path) {
        files.append(path)
      }
    }
  }

  /// Beside an app, a JSON file or a plist that links to nothing is most likely a secret or a
  /// fixture that was not checked in. The project's own files are looked for by the project.
  private mutating func withoutStrayLinks(_ found: [(path: String, kind: FoundFile)])
    -> [(path: String, kind: FoundFile)]
  {
    guard found.contains(where: { $0.kind.mayDescribeApp && FileStatus($0.path) != nil }) else {
      return found
    }
    return found.filter { path, _ in
      let isStray =
        ["json", "plist"].contains(path.fileExtension) && FileStatus(path) == nil
        && !FoundFile.isNearAssociationName(path.fileName)
      if isStray { skipped.add(path, because: .brokenLink) }
      return !isStray
    }
  }

  private mutating func add(_ generator: ProjectGenerator, at paths: [String]) {
    var unread: [String] = []
    for path in paths {
      let folder = Self.key(ProjectGenerator.folder(describedBy: path))
      if projectFolders.contains(folder) {
        skipped.add(path, because: .otherKind)
      } else {
        unread.append(path)
        generatedFolders.insert(folder)
      }
    }
    if let note = generator.note(about: unread) { findings.append(note) }
  }

  private mutating func add(associationFile path: String, below root: String) {
    let file = FoundAssociationFile(path, below: root, limits: limits)
    guard !file.isTemplate else {
      return findings.append(
        Diagnostic(
          .notRead, "this association file is a template, and was not read", severity: .note,
          at: SourcePlace(file: path), help: "check the file that the site serves"))
    }
    if let finding = file.servingFinding { findings.append(finding) }
    associationFiles.append(file)
    files.append(path)
  }

  /// A folder's path in its shortest form, so that two paths can be compared.
  static func key(_ folder: String) -> String { FilePaths.resolve(folder, from: "") }

  /// The same text for every path that leads to one file.
  package static func identity(of path: String) -> String { FilePaths.real(path) ?? path }
}
