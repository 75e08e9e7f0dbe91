import Foundation
import PolicyHost

/// The app that `init --from` starts from.
struct StarterApp {
  /// An association file, with the entitled domains that it seems to serve.
  struct Site {
    let path: String
    let file: AssociationFile
    /// The file's id for the app; nil if it has none.
    let appID: String?
    var domains: [String]
  }

  let app: FoundApp
  let plist: InfoPlist
  /// For each entitled host, the association file that seems to be its own.
  private(set) var associations: [(host: String, path: String)] = []
  private(set) var sites: [Site] = []
  /// What is wrong with the app's files, and what was not read.
  let findings: [Diagnostic]
  /// The build configuration, if the user chose one.
  let configuration: String?

  /// `path` is an Info.plist, a project, Expo's app.json, or a folder that holds one of them.
  init(path: String, target: String?, configuration: String?, loader: PolicyLoader)
    throws(Diagnostic)
  {
    self.configuration = configuration
    let survey = Survey(path, checker: Checker(loader: loader), configuration: configuration)
    let isPlain = survey.files == [path] && !FileStatus.isFolder(path)
    app = try Self.choose(
      among: isPlain ? [try Self.app(ofPlist: path, loader: loader)] : survey.apps, named: target,
      in: path, survey: survey)
    if case .project(let project, _, _, _) = app.source {
      // A cycle, an unknown configuration or an absent file would stop the policy from loading.
      let request = ProjectRequest(
        path: project, target: app.name, configuration: configuration, overrides: loader.definitions
      )
      let files = try request.app(limits: loader.limits)
      if let error = files.findings.first(where: { $0.severity == .error }) { throw error }
      _ = try files.plist.get()
      _ = try files.entitlements?.get()
    } else if configuration != nil {
      throw Diagnostic(
        .invalidValue, "\(app.path.quoted) has no build configurations",
        help: "leave `--build-configuration` out, or name an Xcode project")
    }
    guard let plist = app.plist else {
      throw app.findings.first { $0.severity == .error }
        ?? Diagnostic(.invalidValue, "the Info.plist of \(app.name.quoted) cannot be read")
    }
    self.plist = plist
    findings = (survey.findings + app.findings).filter {
      $0.severity != .note || $0.code == .notRead
    }
    guard app.domains?.isEmpty == false else { return }
    let isWhole = FileStatus.isFolder(path) && !path.fileExtension.hasPrefix("xc")
    pair(
      (isWhole
        ? survey : Survey(Self.repository(holding: app.path), checker: Checker(loader: loader)))
        .associationFiles, limits: loader.limits)
  }

  private static func app(ofPlist path: String, loader: PolicyLoader) throws(Diagnostic) -> FoundApp
  {
    func refusal(_ what: String) -> Diagnostic {
      Diagnostic(
        .invalidValue, "\(path.quoted) is \(what), not an iOS app's Info.plist",
        at: SourcePlace(file: path),
        help: "name the app's `.xcodeproj`, its Info.plist, Expo's app.json, or the folder of one")
    }
    let file = try SourceFile(path: path, limits: loader.limits)
    if let kind = otherKind(of: file) { throw refusal(kind) }
    let list = try PropertyList(file, limits: loader.limits)
    if Entitlements.describes(list) { throw refusal("an entitlements file") }
    if list.root["objects"] != nil, list.root["rootObject"] != nil {
      throw refusal("a copy of an Xcode project's file")
    }
    if case .other(let what) = PlistProduct(list) { throw refusal("the Info.plist of \(what)") }
    let keys = list.root.entries?.map(\.key) ?? []
    let prefixes = ["CF", "UI", "NS", "LS", "UT", "ITS", "BG"]
    guard keys.isEmpty || keys.contains(where: { prefixes.contains(where: $0.hasPrefix) }) else {
      throw refusal("some other property list")
    }
    _ = try InfoPlist(list)
    return FoundApp(plist: list, variables: loader.definitions, limits: loader.limits)
  }

  private static func otherKind(of file: SourceFile) -> String? {
    if file.path.fileName.hasPrefix("apple-app-site-association") { return "an association file" }
    return [
      "json": "a JSON file", "apns": "a push payload", "aasa": "an association file",
      "lua": "a Lua file", "swift": "Swift source", "js": "JavaScript", "ts": "TypeScript",
      "xcconfig": "an xcconfig file", "yml": "a YAML file", "yaml": "a YAML file",
      "strings": "a strings file", "storyboard": "a storyboard", "xcprivacy": "a privacy manifest",
      "xcworkspacedata": "a workspace's list of projects", "ipa": "an archived app",
    ][file.path.fileExtension.asciiLowercased]
  }

  private static func choose(
    among found: [FoundApp], named target: String?, in path: String, survey: Survey
  ) throws(Diagnostic) -> FoundApp {
    guard !found.isEmpty else {
      let cause = survey.failures.first ?? survey.findings.first { $0.severity != .note }
      if var cause {
        cause.severity = .error
        throw cause
      }
      throw Diagnostic(
        .invalidValue, "no iOS app was found in \(path.quoted)", at: SourcePlace(file: path),
        help: survey.findings.first?.help?.replacingOccurrences(
          of: "check again", with: "try again")
          ?? "name the app's `.xcodeproj` or its Info.plist")
    }
    var apps = found.filter { $0.name == target ?? $0.name }
    if apps.contains(where: { $0.plist?.product == .app }) {
      apps.removeAll { $0.plist?.product == .partial }
    }
    if apps.count == 1 { return apps[0] }
    let names = (apps.isEmpty ? found : apps).map(\.name)
    if let target, apps.isEmpty {
      throw Diagnostic(
        .invalidValue, "\(path.quoted) has no iOS app named \(target.quoted)",
        help: Suggestion.help(for: target, among: names))
    }
    throw Diagnostic(
      .missingKey, "\(path.quoted) has \(apps.count) iOS apps",
      help: Set(names).count == names.count
        ? "choose one with `--target`: \(names.prefix(24).listed())"
        : "choose one with `--from`: \(apps.prefix(24).map(\.path).listed())")
  }

  /// The nearest folder above `path` with a `.git`; with none close by, the project's own.
  private static func repository(holding path: String) -> String {
    var own = FilePaths.folder(of: path)
    if own.hasSuffix(".xcodeproj") { own = FilePaths.folder(of: own) }
    let folders = ["", "..", "../..", "../../.."].map {
      FilePaths.resolve($0, from: own.isEmpty ? "." : own)
    }
    return folders.first { FileStatus("\($0)/.git") != nil } ?? folders[0]
  }

  private mutating func pair(_ files: [FoundAssociationFile], limits: Limits) {
    let listing = files.filter { $0.lists(app) }
    var seen: Set<String> = []
    for domain in app.domains ?? [] where !domain.hasUnresolvedVariable {
      // A wildcard is served by the file of the host above it.
      let host = domain.hasPrefix("*.") ? String(domain.dropFirst(2)) : domain
      let candidates = (listing.isEmpty && files.count == 1 ? files : listing)
        .filter { $0.isReadable && $0.mayServe(domain) }
      guard let found = candidates.first(where: { $0.host == host }) ?? candidates.first else {
        continue
      }
      if seen.insert(host).inserted { associations.append((host, found.path)) }
      if let index = sites.firstIndex(where: { $0.path == found.path }) {
        if !sites[index].domains.contains(domain.unicodeDomain) {
          sites[index].domains.append(domain.unicodeDomain)
        }
      } else if let file = try? AssociationFile.read(
        SourceFile(path: found.path, limits: limits), limits: limits
      ).file {
        let id = file.appIDs.first(where: app.mayHave)
        sites.append(Site(path: found.path, file: file, appID: id, domains: [domain.unicodeDomain]))
      }
    }
  }

  /// The scheme that the app's own links most likely have, rather than a service's or the system's.
  var ownScheme: String? {
    let schemes = plist.urlSchemes.map(\.asciiLowercased).filter { scheme in
      Identifier("\(scheme)://a").scheme == scheme && !ForeignSchemes.contains(scheme)
    }
    let idWords = (plist.bundleID ?? "").split(separator: ".").dropFirst().reversed().map(
      String.init)
    let words = ([app.name] + idWords).map { $0.asciiLowercased.filter(\.isLetter) }
      .filter { $0.count > 2 && !["app", "ios"].contains($0) }
    let plain = schemes.filter { !$0.contains(".") }
    return words.lazy.compactMap { word in plain.first { $0.filter(\.isLetter) == word } }.first
      ?? plain.first { scheme in words.contains { scheme.contains($0) || $0.contains(scheme) } }
      ?? plain.first ?? schemes.first
  }
}
