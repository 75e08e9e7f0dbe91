import SceneCore

extension Diagnostic.Code {
  package static let appNotAssociated = Self("app-not-associated")
}

/// Reads `app { … }` in a checkout: the app's own files first, then what the policy adds to them.
package struct AppFiles: AppFileReading {
  package init() {}

  package func app(
    declaredBy table: JSONNode, at place: SourcePlace, in folder: PolicyFolder,
    definitions: [String: String]
  ) throws(Diagnostic) -> (app: App, warnings: [Diagnostic]) {
    var declaration = AppDeclaration(table: table, place: place, folder: folder)
    return try declaration.read(definitions: definitions)
  }

  package func warnings(about policy: Policy) -> [Diagnostic] { policy.plistWarnings }
}

private struct AppDeclaration {
  let table: JSONNode
  let place: SourcePlace
  let folder: PolicyFolder
  var project: ProjectApp?
  var app = App()
  var files: [String] = []
  var findings: [Diagnostic] = []

  mutating func read(definitions: [String: String]) throws(Diagnostic) -> (App, [Diagnostic]) {
    let given = definitions.merging(try texts("variables").map { ($0.key, $0.text) }) { given, _ in
      given
    }
    try readProject(overrides: given)
    let variables = project?.variables ?? given
    try readPlist(variables: variables)
    try readEntitlements(variables: variables)
    try readInline(variables: variables)
    try readAssociations()
    app.files = files
    app.fileErrors = findings.filter { $0.severity == .error }
    // Loading goes on after an error in the app's files, as a device would.
    for index in findings.indices where findings[index].severity == .error {
      findings[index].severity = .warning
    }
    return (app, findings)
  }

  private var limits: Limits { folder.limits }

  private mutating func readProject(overrides: [String: String]) throws(Diagnostic) {
    let target = try table["target"]?.string()
    let configuration = try table["build_configuration"]?.string()
    guard let path = try table["project"]?.string() else {
      guard target != nil || configuration != nil else { return }
      throw Diagnostic(
        .missingKey, "`\(target == nil ? "build_configuration" : "target")` needs a `project`",
        at: place, help: "add `project = \"App.xcodeproj\"`")
    }
    let request = ProjectRequest(
      path: FilePaths.resolve(folder.path(of: path), from: ""), target: target,
      configuration: configuration, overrides: overrides)
    var read: [String] = []
    defer { files += read }
    do {
      project = try request.app(limits: limits) { [folder] path in
        read.append(path)
        folder.willRead(path)
      }
    } catch {
      throw error.placed(at: place)
    }
    // The rest are notes, such as that an xcconfig file is absent, which only `check` gives.
    if let error = project?.findings.first(where: { $0.severity == .error }) { throw error }
  }

  /// The file that `key` names, or else the project's.
  private mutating func list(_ key: String, or supplied: Result<PropertyList, Diagnostic>?)
    throws(Diagnostic) -> PropertyList?
  {
    guard let path = try table[key]?.string() else { return try supplied?.get() }
    return try PropertyList(try file(path, for: key), limits: limits)
  }

  private mutating func readPlist(variables: [String: String]) throws(Diagnostic) {
    guard let list = try list("plist", or: project?.plist) else { return }
    let isSwiftUI = table["lifecycle"]?.value.string == App.Lifecycle.swiftui.rawValue
    let sources =
      project?.code ?? AppCode(nearPlist: list.path, library: SourceLibrary(limits: limits))
    let plist = try InfoPlist(list, variables: variables) {
      var code = sources.scenes
      code.isSwiftUI = code.isSwiftUI || isSwiftUI
      code.isModelled = true
      return code
    }
    findings += plist.findings
    app = App(plist)
    // Nothing is left for Xcode to add to a project's plist, so no manifest means one window.
    if try table["plist"]?.string() == nil, !plist.hasManifest {
      app.supportsMultipleScenes = false
    }
    // A plist does not give the team, so unless a variable does, any team's entry will do.
    var settings = BuildSettings(variables)
    let projectID = project?.variables["PRODUCT_BUNDLE_IDENTIFIER"].map { settings.expand($0) }
    app.id = (plist.bundleID ?? projectID).map { settings.expand("$(DEVELOPMENT_TEAM).") + $0 }
  }

  private mutating func readEntitlements(variables: [String: String]) throws(Diagnostic) {
    guard let list = try list("entitlements", or: project?.entitlements) else { return }
    let entitlements = try Entitlements(list, variables: variables)
    findings += entitlements.findings
    app.associatedDomains = entitlements.domains
    app.id = entitlements.appID ?? app.id
  }

  private mutating func readInline(variables: [String: String]) throws(Diagnostic) {
    var settings = BuildSettings(variables)
    try app.declare(table) { settings.expand($0) }
    for scheme in try table["url_schemes"]?.strings() ?? [] {
      guard let fault = SchemeFault(scheme) else { continue }
      warn(fault.code, "no URL has the scheme \(scheme.quoted)", help: fault.help)
    }
    if table["app_id"] != nil, let id = app.id, !id.hasUnresolvedVariable,
      let fault = AssociationFile.fault(inAppID: id)
    {
      warn(
        .malformedAppID, "the app id \(id.quoted) is malformed: \(fault.text)",
        help: "write the team id, a dot and the bundle id: `ABCDE12345.com.example.app`")
    }
  }

  private mutating func readAssociations() throws(Diagnostic) {
    guard table["associations"] != nil else { return }
    var associations: [App.Association] = []
    var files: [String: AssociationFile] = [:]
    for (domain, path) in try texts("associations") {
      if let fault = Entitlements.fault(inDomain: domain) {
        throw Diagnostic(
          .malformedDomain, "the domain \(domain.quoted) in `associations` \(fault)",
          at: place, help: "write `[\"example.com\"] = \"apple-app-site-association\"`")
      }
      if files[path] == nil {
        let read = try AssociationFile.read(try file(path, for: "associations"), limits: limits)
        files[path] = read.file
        findings += read.findings
      }
      guard let file = files[path] else { continue }
      let association = App.Association(domain: domain, path: path, file: file)
      check(association)
      associations.append(association)
    }
    app.associations = associations
  }

  private mutating func check(_ association: App.Association) {
    if let id = app.id, !association.file.lists(appID: id) {
      warn(
        .appNotAssociated, "\(association.path.quoted) has no entry for \(id.quoted)",
        help: Suggestion.help(for: id, among: association.file.appIDs)
          ?? "add the app to `applinks.details`")
    }
    let domain = association.domain
    guard !app.fetchesFile(of: domain) else { return }
    let remedy = "add it to `com.apple.developer.associated-domains`"
    let missing = "the entitlements have no \("applinks:\(domain)".quoted)"
    if app.isEntitled(to: domain) {
      warn(
        .domainNotEntitled, "\(missing), so a device never fetches that domain's file",
        help: "a wildcard such as `*.example.com` is served by the file of `example.com`: name "
          + "that one in `associations`, or \(remedy)")
    } else {
      warn(.domainNotEntitled, "\(missing), so its links do not open the app", help: remedy)
    }
  }

  /// A table of strings by name, in order of name.
  private func texts(_ key: String) throws(Diagnostic) -> [(key: String, text: String)] {
    try (table[key]?.members() ?? []).sorted { $0.key < $1.key }
      .map { key, node throws(Diagnostic) in (key, try node.string()) }
  }

  private mutating func file(_ path: String, for key: String) throws(Diagnostic) -> SourceFile {
    files.append(folder.path(of: path))
    do {
      return try folder.file(path)
    } catch  where error.code == .unreadableFile {
      // The place that matters is the line that asked for it.
      throw Diagnostic(
        error.code, "\(key.quoted): \(error.message)", at: place,
        help: error.help ?? "paths start at the policy's folder")
    }
  }

  private mutating func warn(_ code: Diagnostic.Code, _ message: String, help: String) {
    findings.append(Diagnostic(code, message, severity: .warning, at: place, help: help))
  }
}

extension App {
  /// A plist is the whole of what an app declares, so a list that it lacks is empty.
  package init(_ plist: InfoPlist) {
    self.init()
    supportsMultipleScenes = plist.supportsMultipleScenes ?? true
    urlSchemes = plist.urlSchemes
    activityTypes = plist.activityTypes
    documentTypes = plist.documentTypes
    shortcuts = plist.shortcuts
    for type in plist.types { types.declare(type) }
    self.plist = PlistSummary(
      path: plist.path,
      configurations: plist.configurations.compactMap { entry in
        // A policy must name every scene, so for another role's nameless entry any name will do.
        let role = SceneRole(entry.role)
        return (entry.name ?? (role == .application ? nil : "$(any)")).map { ($0, role) }
      })
    self.plist?.lacksScenes = plist.findings.contains { $0.code == .noSceneLifeCycle }
  }
}
