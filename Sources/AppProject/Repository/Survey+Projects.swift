import SceneCore

// The apps that an Xcode project or Expo's app.json describes.
extension Survey {
  mutating func addProject(_ path: String, isNamed: Bool) {
    do {
      let resolver = try ProjectResolver(
        path: path, files: ProjectFiles(limits: limits), overrides: checker.definitions)
      let targets = try resolver.appTargets()
      var found: [FoundApp] = []
      for target in targets {
        let app = try app(of: target, isOnly: targets.count == 1, resolver: resolver)
        guard app.plist?.product.mayBeApp != false else { continue }
        found.append(app)
      }
      apps += found
      if found.isEmpty {
        skipped.add(path, because: Self.otherTarget)
      } else {
        appFiles.insert(Self.identity(of: resolver.project.file))
      }
      try claimFiles(of: resolver, besides: targets, isWhole: found.allSatisfy { $0.plist != nil })
    } catch {
      if isNamed, error.code == .unreadableFile { return failures.append(error) }
      let finding = error.placed(at: SourcePlace(file: path))
      findings.append(finding)
      appFiles.insert(Self.identity(of: path))
    }
  }

  /// Records the project's folder and its other targets' files, so that their plists are not taken
  /// for apps. Unless `isWhole`, some app's plist was not read, and another may stand in for it.
  private mutating func claimFiles(
    of resolver: ProjectResolver, besides apps: [XcodeProject.Target], isWhole: Bool
  ) throws(Diagnostic) {
    let project = resolver.project
    projectFolders.insert(Self.key(project.sourceRoot))
    if isWhole { coveredFolders.insert(Self.key(project.sourceRoot)) }
    for target in project.targets
    where (target.isApplication || !isWhole) && !apps.contains(where: { $0.id == target.id }) {
      let settings = try resolver.settings(of: target, in: project.defaultConfiguration(of: target))
      for setting in ["INFOPLIST_FILE", "CODE_SIGN_ENTITLEMENTS"] {
        guard let path = resolver.path(namedBy: setting, in: settings) else { continue }
        otherTargetFiles.insert(Self.identity(of: path))
      }
    }
  }

  private mutating func app(of target: XcodeProject.Target, isOnly: Bool, resolver: ProjectResolver)
    throws(Diagnostic) -> FoundApp
  {
    let project = resolver.project
    let names = project.configurationNames(of: target)
    let chosen =
      configuration.flatMap { names.contains($0) ? $0 : nil }
      ?? project.defaultConfiguration(of: target)
    let files = try resolver.app(of: target, in: chosen)
    var seen = Set(Self.paths(in: files))
    var others: [AppBuild] = []
    var findings: [Diagnostic] = []
    // Another configuration may have files of its own, and is the same app to an association file.
    for name in names where name != chosen {
      var other = try resolver.app(of: target, in: name)
      other.code = files.code
      let build = AppBuild(other, named: name)
      others.append(build)
      let own = Set(Self.paths(in: other).filter { seen.insert($0).inserted })
      findings += build.findings.filter { own.contains($0.file ?? "") }
    }
    appFiles.formUnion(seen.map(Self.identity))
    for path in files.unwrittenFiles { skipped.add(path, because: Self.unwrittenSettings) }
    let app = FoundApp(
      name: target.name,
      source: .project(
        path: project.path, target: target.name, isOnlyTarget: isOnly, configuration: chosen),
      files: files, others: others)
    // A domain for development alone is a fault only in the build that ships.
    let shipped = app.shippingBuild.findings
    app.findings += findings
    app.findings.removeAll { $0.code == .developmentOnlyDomain && !shipped.contains($0) }
    return app
  }

  private static func paths(in files: ProjectApp) -> [String] {
    [files.plist, files.entitlements].compactMap { result in
      switch result {
      case .success(let list): list.path
      case .failure(let error): error.code == .notRead ? nil : error.file
      case nil: nil
      }
    }
  }

  mutating func addExpo(_ path: String, isNamed: Bool) {
    do {
      let file = try SourceFile(path: path, limits: limits)
      let expo = try ExpoConfig(file, limits: limits, variables: checker.definitions)
      guard expo.isForIOS || isNamed else { return skipped.add(path, because: Self.otherTarget) }
      let app = FoundApp(name: expo.name, source: .expo(path: path), files: expo.app)
      apps.append(app)
    } catch {
      findings.append(error)
    }
    appFiles.insert(Self.identity(of: path))
  }

  mutating func addExpo(script path: String) {
    findings.append(
      Diagnostic(
        .notRead,
        "this Expo app is configured by a script, which is not run, so it was not checked",
        severity: .note, at: SourcePlace(file: path), help: ExpoConfig.prebuildHelp))
  }
}
