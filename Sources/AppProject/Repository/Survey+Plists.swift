import SceneCore

// The plists and entitlements that no project named.
extension Survey {
  private enum Owner: Equatable {
    case project, nothing
    case generator(folder: String)
  }

  /// Makes an app of each app's Info.plist. Returns the files that are left to check alone.
  mutating func addApps(plists: [String], entitlements: [String]) -> Set<String> {
    var alone: Set<String> = []
    var lists: [PropertyList] = []
    for path in plists + entitlements where !appFiles.contains(Self.identity(of: path)) {
      guard owner(of: path) != .project, !otherTargetFiles.contains(Self.identity(of: path)) else {
        addUnused(path)
        continue
      }
      let isEntitlements = path.fileExtension.asciiLowercased == "entitlements"
      let text = SearchableText(path: path, upTo: limits.fileSize)
      let marks = ["bplist", "CFBundle", "UIApplication", "UIScene", "associated-domains", "WKApp"]
      guard isEntitlements || text?.contains(anyOf: marks + KeyPlaces.infoPlist.topKeys) != false
      else {
        skipped.add(path, because: .otherKind)
        continue
      }
      guard let list = try? PropertyList(path: path, limits: limits) else {
        // A project template has placeholders where a plist can have none.
        if text?.contains(anyOf: ["{{", "{%", "<%"]) == true {
          skipped.add(path, because: .otherKind)
        } else {
          alone.insert(path)
        }
        continue
      }
      let product = PlistProduct(list)
      if Entitlements.describes(list) {
        alone.insert(path)
      } else if product == .app || product == .partial {
        lists.append(list)
      } else {
        skipped.add(path, because: product == .unknown ? .otherKind : Self.otherTarget)
      }
    }
    let candidates = entitlements.filter(alone.contains)
    let built = apps.filter { $0.target != nil && $0.plist != nil }
    for list in lists {
      let own = self.entitlements(for: list.path, among: candidates)
      let app = app(list, entitlements: own)
      // Sources that a project outside their folder compiles may have a plist left beside them.
      if !built.isEmpty, let main = app.code.entryPoints.first,
        built.contains(where: { $0.code.entryPoints.contains(main) })
      {
        addUnused(list.path)
        continue
      }
      // If this is the plist of a target that names none, say that the target should name it.
      if let finding = UnusedFileCheck.finding(for: list, among: apps.filter { $0.plist == nil }) {
        findings.append(finding)
      }
      if let own { alone.remove(own) }
      apps.append(app)
      appFiles.formUnion([list.path, own].compactMap { $0.map(Self.identity) })
    }
    return alone
  }

  private mutating func addUnused(_ path: String) {
    let marks = KeyPlaces.infoPlist.topKeys + ["bplist", "associated-domains"]
    guard SearchableText(path: path, upTo: limits.fileSize)?.contains(anyOf: marks) == true,
      let list = try? PropertyList(path: path, limits: limits),
      let finding = UnusedFileCheck.finding(for: list, among: apps)
    else { return skipped.add(path, because: Self.otherTarget) }
    findings.append(finding)
    appFiles.insert(Self.identity(of: path))
  }

  /// By the nearest folder above `path` that has a project.
  private func owner(of path: String) -> Owner {
    var folder = path
    while !folder.isEmpty, folder != "/" {
      folder = FilePaths.folder(of: folder)
      if generatedFolders.contains(Self.key(folder)) { return .generator(folder: Self.key(folder)) }
      if coveredFolders.contains(Self.key(folder)) { return .project }
    }
    return .nothing
  }

  /// Those beside the plist, or else beside its folder; of several, the one for release on iOS.
  private func entitlements(for plist: String, among paths: [String]) -> String? {
    let folder = FilePaths.folder(of: plist)
    var near = paths.filter { FilePaths.folder(of: $0) == folder }
    if near.isEmpty {
      near = paths.filter { FilePaths.folder(of: $0) == FilePaths.folder(of: folder) }
    }
    if near.count > 1 {
      let others = ["debug", "dev", "mac", "catalyst", "extension", "widget", "share", "watch"]
      near.removeAll { others.contains(where: $0.fileName.asciiLowercased.contains) }
    }
    return near.count == 1 ? near.first : nil
  }

  private func app(_ list: PropertyList, entitlements: String?) -> FoundApp {
    let owner = owner(of: list.path)
    var files = ProjectApp(plist: .success(list), variables: checker.definitions)
    files.entitlements = entitlements.map { path in
      Result { () throws(Diagnostic) in try PropertyList(path: path, limits: limits) }
    }
    var root: String?
    if case .generator(let folder) = owner { root = folder }
    files.code = AppCode(nearPlist: list.path, root: root, library: sources)
    let app = FoundApp(
      name: Self.name(of: list), source: .plist(path: list.path, entitlements: entitlements),
      files: files)
    // Without the project, only orientations under `~ipad` show that the app is for iPad at all.
    if owner != .nothing, list.root["UISupportedInterfaceOrientations~ipad"] == nil {
      for index in app.findings.indices where app.findings[index].code == .missingOrientations {
        app.findings[index].severity = .note
      }
    }
    return app
  }

  fileprivate static func name(of list: PropertyList) -> String {
    let names = ["CFBundleDisplayName", "CFBundleName"].compactMap { list.root[$0]?.string }
    return names.first { !$0.isEmpty && !$0.contains("$") } ?? "App"
  }
}

extension FoundApp {
  /// The app of an Info.plist that the user named.
  package convenience init(
    plist list: PropertyList, entitlements: PropertyList? = nil, variables: [String: String],
    limits: Limits
  ) {
    let files = ProjectApp(
      plist: .success(list), entitlements: entitlements.map { .success($0) }, variables: variables,
      code: AppCode(nearPlist: list.path, library: SourceLibrary(limits: limits)))
    self.init(
      name: Survey.name(of: list),
      source: .plist(path: list.path, entitlements: entitlements?.path), files: files)
  }

  /// The app of the named files, if they have one app's Info.plist and at most one entitlements.
  ///
  /// Each file is checked by itself too, so its findings are only those between them.
  package convenience init?(among paths: [String], checker: Checker) {
    let limits = checker.limits
    let lists = paths.filter { path in
      ["plist", "entitlements"].contains(path.fileExtension)
        && FileStatus(path)?.isRegularFile == true
    }
    .compactMap { try? PropertyList(path: $0, limits: limits) }
    let entitlements = lists.filter(Entitlements.describes)
    let plists = lists.filter { [.app, .partial].contains(PlistProduct($0)) }
    guard plists.count == 1, entitlements.count <= 1 else { return nil }
    self.init(
      plist: plists[0], entitlements: entitlements.first, variables: checker.definitions,
      limits: limits)
    let scripts = RepositoryScripts(folder: Survey.key(FilePaths.folder(of: path)), limits: limits)
    findings = findingsAsAWhole(among: [], scripts: scripts)
  }
}
