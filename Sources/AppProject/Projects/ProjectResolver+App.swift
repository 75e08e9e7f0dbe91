import SceneCore

// From a target's settings to the Info.plist and entitlements that ship.
extension ProjectResolver {
  private static let fileSettings = [
    "INFOPLIST_FILE", "CODE_SIGN_ENTITLEMENTS", "INFOPLIST_PREFIX_HEADER",
  ]

  /// The app that a policy names.
  func app(target name: String?, configuration: String?) throws(Diagnostic) -> ProjectApp {
    let targets = try appTargets()
    let names = targets.map(\.name)
    guard let target = targets.first(where: { $0.name == name ?? $0.name }) else {
      throw Diagnostic(
        .invalidValue,
        "\(project.path.quoted) has no iOS app target\(name.map { " \($0.quoted)" } ?? "")",
        help: Suggestion.help(for: name ?? "", among: names) ?? "name the project of an iOS app")
    }
    guard name != nil || targets.count == 1 else {
      throw Diagnostic(
        .missingKey, "\(project.path.quoted) has \(targets.count) iOS app targets",
        help: "choose a `target`: \(names.prefix(24).listed())")
    }
    return try app(of: target, in: try configurationName(configuration, of: target))
  }

  func configurationName(_ name: String?, of target: XcodeProject.Target) throws(Diagnostic)
    -> String
  {
    guard let name else { return project.defaultConfiguration(of: target) }
    let names = project.configurationNames(of: target)
    guard names.contains(name) else {
      throw Diagnostic(
        .invalidValue, "\(project.path.quoted) has no build configuration \(name.quoted)",
        help: Suggestion.help(for: name, among: names))
    }
    return name
  }

  func app(of target: XcodeProject.Target, in configuration: String) throws(Diagnostic)
    -> ProjectApp
  {
    var settings = try settings(of: target, in: configuration)
    settings.settle((Self.fileSettings + ["PRODUCT_BUNDLE_IDENTIFIER"]).map { "$(\($0))" })
    let plist = Result { () throws(Diagnostic) in try infoPlist(&settings) }
    let entitlements = settings["CODE_SIGN_ENTITLEMENTS"].map { _ in
      Result { () throws(Diagnostic) in
        try PropertyList(
          plain: try file(namedBy: "CODE_SIGN_ENTITLEMENTS", in: settings), limits: files.limits)
      }
    }
    settings.settle([plist, entitlements].flatMap { (try? $0?.get())?.root.allStrings ?? [] })

    var variables = settings.values
    // With no team, any team's entry in an association file will do.
    if settings["DEVELOPMENT_TEAM"] == nil { variables["DEVELOPMENT_TEAM"] = nil }
    let contents = AppTarget(target, resolver: self)
    return ProjectApp(
      plist: plist, entitlements: entitlements, variables: variables,
      findings: groups.findings + settings.findings, code: contents.code, target: contents,
      isComplete: settings.isComplete, unwrittenFiles: settings.unwrittenFiles)
  }

  func path(namedBy setting: String, in settings: SettingsTable) -> String? {
    settings[setting].map { path(written: $0) }
  }

  func path(written text: String) -> String {
    groups.spelling.of(FilePaths.resolve(text.filter { $0 != "\"" }, from: project.sourceRoot))
  }

  private func file(namedBy setting: String, in settings: SettingsTable) throws(Diagnostic)
    -> SourceFile
  {
    let path = path(namedBy: setting, in: settings) ?? ""
    if let file = try files.read(path) { return file }
    throw Diagnostic(
      .notRead, "`\(setting)` names \(path.quoted), which is absent",
      at: settings.places[setting]?() ?? SourcePlace(file: project.file),
      help: path.hasUnresolvedVariable
        ? "give the variable's value with `--define`"
        : "mend the path, or if a script writes the file, run that first")
  }

  private func infoPlist(_ settings: inout SettingsTable) throws(Diagnostic) -> PropertyList {
    var list = PropertyList(generatedFrom: project.file)
    let isGenerated = settings.flag("GENERATE_INFOPLIST_FILE") == true
    if settings["INFOPLIST_FILE"] != nil {
      let file = try file(namedBy: "INFOPLIST_FILE", in: settings)
      list =
        settings.flag("INFOPLIST_PREPROCESS") == true && !file.bytes.starts(with: "bplist".utf8)
        ? try PropertyList(plain: try preprocessed(file, &settings), limits: files.limits)
        : try PropertyList(file, limits: files.limits)
    } else if !isGenerated {
      throw Diagnostic(
        .notRead, "the target \((settings["TARGET_NAME"] ?? "").quoted) names no Info.plist",
        at: SourcePlace(file: project.file),
        help:
          "set `INFOPLIST_FILE` or `GENERATE_INFOPLIST_FILE`, or add the xcconfig file that does")
    }
    guard list.root.entries != nil else { return list }
    var generator = PlistGenerator(list, settings: settings)
    generator.addBuildKeys()
    if isGenerated, settings.flag("INFOPLIST_EXPAND_BUILD_SETTINGS") != false {
      generator.addGeneratedKeys()
    }
    list = generator.list
    list.isResolved = true
    return list
  }

  private func preprocessed(_ file: SourceFile, _ settings: inout SettingsTable) throws(Diagnostic)
    -> SourceFile
  {
    let flags = settings.words("INFOPLIST_OTHER_PREPROCESSOR_FLAGS")
    func values(of option: String) -> [String] {
      flags.indices.filter { flags[$0].hasPrefix(option) }.compactMap { index in
        flags[index] == option
          ? flags.dropFirst(index + 1).first : String(flags[index].dropFirst(option.count))
      }
    }
    let root = project.sourceRoot
    let searched = [root] + values(of: "-I").map { FilePaths.resolve($0, from: root) }
    var preprocessor = PlistPreprocessor(
      definitions: settings.words("INFOPLIST_PREPROCESSOR_DEFINITIONS") + values(of: "-D"),
      limits: files.limits
    ) { [files] name, includer in
      ([FilePaths.folder(of: includer)] + searched).lazy
        .compactMap { try? files.read(FilePaths.resolve(name, from: $0)) }.first
    }
    preprocessor.isIncomplete = !settings.isComplete
    if settings["INFOPLIST_PREFIX_HEADER"] != nil {
      do {
        _ = try preprocessor.process(
          try self.file(namedBy: "INFOPLIST_PREFIX_HEADER", in: settings))
      } catch  where error.code == .notRead {
        var note = error
        note.severity = .note
        settings.findings.append(note)
        preprocessor.isIncomplete = true
      }
    }
    return try preprocessor.process(file)
  }
}
