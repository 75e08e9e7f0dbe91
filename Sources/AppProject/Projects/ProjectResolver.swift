import SceneCore

/// Works out the settings of a project's targets, reading each xcconfig file once.
final class ProjectResolver {
  private static let mostIncludes = 2_000

  let project: XcodeProject
  let files: ProjectFiles
  private let overrides: [String: String]
  private(set) lazy var groups = ProjectGroups(project, limits: files.limits)
  private var configFiles: [String: ConfigFile?] = [:]
  private var includeCount = 0
  private(set) lazy var sources = SourceLibrary(limits: files.limits)

  /// `path` is an `.xcodeproj`, or the file inside one.
  init(path: String, files: ProjectFiles, overrides: [String: String]) throws(Diagnostic) {
    let inner =
      FileStatus.isFolder(path) ? FilePaths.resolve(XcodeProject.fileName, from: path) : path
    // If it is absent, reading it again gives the usual words for why.
    let found = try files.read(inner)
    let file = if let found { found } else { try SourceFile(path: inner, limits: files.limits) }
    project = try XcodeProject(file, limits: files.limits)
    self.files = files
    self.overrides = overrides
  }

  /// The paths of the plists and entitlements that some target may use, on any platform.
  private(set) lazy var namedFiles: Set<String> = {
    var names: Set<String> = []
    for target in project.targets {
      for name in project.configurationNames(of: target) {
        guard let settings = try? settings(of: target, in: name) else { continue }
        var expander = BuildSettings(settings.values)
        names.formUnion(settings.fileAssignments.map { path(written: expander.expand($0)) })
      }
    }
    return names
  }()

  /// The targets that build an app for iPhone or iPad.
  func appTargets() throws(Diagnostic) -> [XcodeProject.Target] {
    var apps: [XcodeProject.Target] = []
    for target in project.targets where target.isApplication {
      let settings = try settings(of: target, in: project.defaultConfiguration(of: target))
      if Self.isForIOS(settings) { apps.append(target) }
    }
    return apps
  }

  private static func isForIOS(_ settings: SettingsTable) -> Bool {
    func known(_ name: String) -> String? {
      settings[name].flatMap { $0.hasUnresolvedVariable ? nil : $0.asciiLowercased }
    }
    if let families = known("TARGETED_DEVICE_FAMILY"), !families.contains(where: "12".contains) {
      return false
    }
    if let platforms = known("SUPPORTED_PLATFORMS") { return platforms.contains("iphone") }
    if let sdk = known("SDKROOT"), sdk != "auto" { return sdk.contains("iphone") }
    return settings["IPHONEOS_DEPLOYMENT_TARGET"] != nil
      || ["MACOSX", "TVOS", "WATCHOS", "XROS"].allSatisfy {
        settings["\($0)_DEPLOYMENT_TARGET"] == nil
      }
  }

  /// In rising order: the project's xcconfig, the project, the target's xcconfig, the target.
  func settings(of target: XcodeProject.Target, in name: String) throws(Diagnostic) -> SettingsTable
  {
    var table = SettingsTable(project: project, target: target.name, configuration: name)
    includeCount = 0
    for owner in [project.root, target.object] {
      guard
        let configuration = project.configuration(named: name, of: owner)
          ?? project.configuration(named: project.defaultConfiguration(of: target), of: owner)
      else { continue }
      if let (path, offset) = baseFile(of: configuration) {
        try include([path], from: { project.lines.place(at: offset) }, into: &table)
      }
      let own = (configuration["buildSettings"]?.entries ?? []).compactMap { entry in
        let words = entry.value.string ?? entry.value.allStrings.joined(separator: " ")
        return SettingAssignment(key: entry.key, value: words) {
          [lines = project.lines, offset = entry.keyOffset] in lines.place(at: offset)
        }
      }
      // A dictionary has no order, so here the more specific assignment wins.
      for assignment in own.sorted(by: { $0.conditions.count < $1.conditions.count }) {
        try table.apply(assignment)
      }
    }
    for (name, value) in overrides.sorted(by: { $0.key < $1.key }) {
      let place = SourcePlace(file: project.file)
      guard let assignment = SettingAssignment(key: name, value: value, place: { place }) else {
        continue
      }
      try table.apply(assignment)
    }
    return table
  }

  private func baseFile(of configuration: PlistValue) -> (path: String, offset: Int)? {
    if let reference = configuration["baseConfigurationReference"] {
      return groups.path(of: reference.string).map { ($0, reference.offset) }
    }
    guard let anchor = groups.path(of: configuration["baseConfigurationReferenceAnchor"]?.string),
      let relative = configuration["baseConfigurationReferenceRelativePath"],
      let path = relative.string
    else { return nil }
    return (FilePaths.resolve(path, from: anchor), relative.offset)
  }

  private func configFile(_ path: String) throws(Diagnostic) -> ConfigFile? {
    if let known = configFiles[path] { return known }
    let file = try files.read(groups.spelling.of(path)).map(ConfigFile.init)
    configFiles[path] = file
    return file
  }

  /// Applies the first of `candidates` that exists. `trail` has the files that led to it.
  private func include(
    _ candidates: [String], isOptional: Bool = false, from place: () -> SourcePlace,
    trail: [String] = [], into table: inout SettingsTable
  ) throws(Diagnostic) {
    var found: (path: String, file: ConfigFile)?
    for path in candidates where found == nil { found = try configFile(path).map { (path, $0) } }
    guard let (path, file) = found else {
      if !isOptional { noteAbsence(of: candidates[0], at: place(), in: &table) }
      return
    }
    includeCount += 1
    if let start = trail.firstIndex(of: path) {
      return table.findings.append(
        Diagnostic(
          .projectCycle, "these includes form a cycle: \((Array(trail[start...]) + [path]).chain)",
          at: place(), help: "remove this `#include`; Xcode skips it"))
    }
    guard includeCount <= Self.mostIncludes, trail.count < 64 else {
      throw Diagnostic(
        .limitExceeded, "the xcconfig files include each other too often, or too deeply",
        at: place(), help: "look for a cycle, or for files that include another more than once")
    }
    table.findings += file.findings.all
    for line in file.lines {
      switch line {
      case .assignment(let assignment): try table.apply(assignment)
      case .include(let name, let isOptional, let place):
        let names = name.hasSuffix(".xcconfig") ? [name] : [name, name + ".xcconfig"]
        let candidates = [FilePaths.folder(of: path), project.sourceRoot].flatMap { folder in
          names.map { FilePaths.resolve($0, from: folder) }
        }
        try include(
          candidates, isOptional: isOptional, from: { place }, trail: trail + [path], into: &table)
      }
    }
  }

  private func noteAbsence(of path: String, at place: SourcePlace, in table: inout SettingsTable) {
    // What these tools write holds search paths, flags and versions, and none of the app's names.
    let isGenerated =
      path.contains("Target Support Files/") || path.fileName.hasPrefix("Pods")
      || path.hasSuffix("Flutter/Generated.xcconfig")
    guard !isGenerated else { return table.unwrittenFiles.append(path) }
    table.isComplete = false
    table.findings.append(
      Diagnostic(
        .notRead, "\(path.quoted) is absent, so its settings were not read", severity: .note,
        at: place, help: "if it defines the app's names, make it, or give them with `--define`"))
  }
}
