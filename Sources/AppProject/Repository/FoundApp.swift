import SceneCore

/// An iOS app in a repository, with all that its files say.
package final class FoundApp {
  package enum Source {
    /// `isOnlyTarget` says whether a policy can leave the target out.
    case project(path: String, target: String, isOnlyTarget: Bool, configuration: String)
    case expo(path: String)
    /// An Info.plist that no project was read for.
    case plist(path: String, entitlements: String?)

    /// Nil for an app with no Xcode project.
    var configuration: String? {
      if case .project(_, _, _, let name) = self { name } else { nil }
    }
  }

  package enum LifeCycle: String {
    case swiftUI = "swiftui"
    case scenes = "uikit"
    case noScenes = "none"
    case unknown
  }

  package let name: String
  package let source: Source
  /// The configuration that the summary is for comes first.
  let builds: [AppBuild]
  let code: AppCode
  /// Nil for an app with no project.
  let target: AppTarget?
  /// Whether a script, such as Expo's app.config.js, may replace all that the files say.
  let isOverridden: Bool
  package var findings: [Diagnostic]

  /// - Parameter others: Its other build configurations.
  init(name: String, source: Source, files: ProjectApp, others: [AppBuild] = []) {
    self.name = name
    self.source = source
    let build = AppBuild(files, named: source.configuration ?? "")
    builds = [build] + others
    code = build.plist?.product.mayBeApp == true ? files.code : AppCode()
    target = files.target
    isOverridden = files.isOverridden
    findings = build.findings
  }

  /// The faults that lie between its files, or between them and its code.
  func findingsAsAWhole(among apps: [FoundApp], scripts: RepositoryScripts) -> [Diagnostic] {
    guard !isOverridden else { return [] }
    let wiring = WiringCheck.findings(in: self, among: apps, scripts: scripts)
    if case .expo = source { return wiring }
    return wiring + ConfigurationCheck.findings(in: self)
      + FrameworkCheck.findings(in: self, scripts: scripts)
      + DelegateClassCheck.findings(in: self) + EntryPointCheck.findings(in: self)
  }

  /// Its findings. Where apps share a source file and only some have the fault, it names them.
  func findingsNamingApps(among apps: [FoundApp]) -> [Diagnostic] {
    findings.map { finding in
      guard let path = finding.file, SourceLibrary.isSource(path) else { return finding }
      let file = Survey.identity(of: path)
      let sharing = apps.filter { app in
        app.code.outlines.contains { Survey.identity(of: $0.path) == file }
      }
      let faulty = sharing.filter { $0.findings.contains { $0.message == finding.message } }
      guard faulty.count < sharing.count else { return finding }
      let names = faulty.prefix(3).map(\.name.quoted).joined(separator: ", ")
      let rest = faulty.count > 3 ? " and \(faulty.count - 3) more" : ""
      var named = finding
      named.message = "in \(names)\(rest), \(finding.message)"
      return named
    }
  }

  /// Whether it has an entitlement that starts with one of `prefixes`; nil if that is not known.
  func isEntitled(to prefixes: [String]) -> Bool? {
    // Apple grants some on request, so a team may sign only one configuration with them.
    let keys = builds.flatMap { $0.entitlements?.keys ?? [] }
    if keys.contains(where: { prefixes.contains(where: $0.hasPrefix) }) { return true }
    return builds.allSatisfy { $0.domains != nil } ? false : nil
  }

  var build: AppBuild { builds[0] }

  /// The build that goes to users: `build`, unless the project's default is a debug one.
  var shippingBuild: AppBuild {
    guard build.isForDebugging else { return build }
    let others = builds.filter { !$0.isForDebugging }
    return others.first { $0.name == "Release" } ?? others.first ?? build
  }

  /// Nil if it could not be read.
  package var plist: InfoPlist? { build.plist }

  /// The `applinks:` domains; nil if the entitlements are not known.
  package var domains: [String]? { build.domains }

  /// Those of all its build configurations.
  var everyDomain: [String] { builds.flatMap { $0.domains ?? [] } }

  /// For an app with no project, a folder that holds its plist and its entry point.
  var sourceFolder: String? {
    guard let main = code.entryPoints.first else { return nil }
    let shared = zip(main.pieces(between: "/"), path.pieces(between: "/"))
      .prefix { $0 == $1 }.map(\.0).joined(separator: "/")
    return shared.isEmpty ? "." : shared
  }

  /// The project, app.json or plist.
  package var path: String {
    switch source {
    case .project(let path, _, _, _), .expo(let path), .plist(let path, _): path
    }
  }

  package var lifeCycle: LifeCycle {
    guard let plist else { return .unknown }
    let code = code.scenes
    if code.isSwiftUI { return .swiftUI }
    let hasWindow = plist.configurations.contains { SceneRole($0.role) == .application }
    if hasWindow || code.configuresScenes { return .scenes }
    if code.hasAppDelegate || build.plistFile?.root["UIMainStoryboardFile"] != nil
      || findings.contains(where: { $0.code == .noSceneLifeCycle })
    {
      return .noScenes
    }
    // With no sources to go by, a manifest that names no window is SwiftUI's.
    return plist.hasManifest ? .swiftUI : .unknown
  }

  /// Nil if the files that were read do not say.
  package var hasManyWindows: Bool? {
    guard let plist else { return nil }
    if plist.hasManifest { return plist.supportsMultipleScenes }
    if case .plist = source, lifeCycle != .noScenes { return nil }
    return false
  }

  /// Whether `appID`, as an association file has it, may be this app's in some configuration.
  package func mayHave(_ appID: String) -> Bool {
    isOverridden || builds.contains { $0.mayHave(appID) }
  }
}
