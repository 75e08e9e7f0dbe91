import SceneCore

extension Diagnostic.Code {
  package static let noLaunchScreen = Self("no-launch-screen")
  package static let missingStoryboard = Self("missing-storyboard")
  package static let carPlayNotEntitled = Self("carplay-not-entitled")
  package static let webScheme = Self("web-scheme")
}

/// Whether an app has the files and entitlements that its Info.plist counts on.
struct WiringCheck {
  private static let launchKeys = [
    "UILaunchScreen", "UILaunchScreens", "UILaunchStoryboardName", "UILaunchStoryboards",
  ]

  private let app: FoundApp
  private let plist: InfoPlist
  private let list: PropertyList
  private let scripts: RepositoryScripts

  static func findings(in app: FoundApp, among apps: [FoundApp], scripts: RepositoryScripts)
    -> [Diagnostic]
  {
    guard let plist = app.shippingBuild.plist, let list = app.shippingBuild.plistFile else {
      return []
    }
    let check = WiringCheck(app: app, plist: plist, list: list, scripts: scripts)
    // Expo's template supplies the rest.
    if case .expo = app.source { return [check.webScheme].compactMap { $0 } }
    return [check.launchScreen, check.carPlay(among: apps), check.webScheme].compactMap { $0 }
      + check.storyboards
  }

  private func has(_ keys: [String]) -> Bool {
    (list.root.entries ?? []).contains {
      keys.contains(KeyPlaces.baseName(of: $0.key)) && $0.value.string != ""
    }
  }

  private var launchScreen: Diagnostic? {
    guard list.isResolved, app.shippingBuild.isComplete, !has(Self.launchKeys),
      app.target?.hasScript(mentioning: ["UILaunch"]) != true
    else { return nil }
    return list.diagnostic(
      .noLaunchScreen,
      "\(app.name.quoted) has no launch screen, so an upload built with the iOS 27 SDK is rejected "
        + "(ITMS-90870)", severity: .warning, at: list.root.offset,
      help: app.shippingBuild.expand("$(GENERATE_INFOPLIST_FILE)") == "YES"
        ? "set `INFOPLIST_KEY_UILaunchScreen_Generation` to YES"
        : "add `UILaunchScreen`, which may be an empty dictionary")
  }

  private var storyboards: [Diagnostic] {
    // With no project and no sources, the plist may have been copied from anywhere.
    guard let folder = app.target?.folder ?? app.sourceFolder else { return [] }
    func named(_ key: String) -> PlistText? {
      list.root[key].flatMap { value in
        value.string.map { PlistText(text: app.shippingBuild.expand($0), offset: value.offset) }
      }
    }
    let hasOtherLaunchScreen = has(["UILaunchScreen", "UILaunchScreens"])
    let uses =
      ([named("UIMainStoryboardFile")] + plist.configurations.map(\.storyboard)).map { ($0, false) }
      + [(hasOtherLaunchScreen ? nil : named("UILaunchStoryboardName"), true)]
    return uses.compactMap { name, isLaunchScreen in
      guard let name, !name.text.isEmpty, !name.text.hasUnresolvedVariable,
        let (cause, help) = fault(
          inStoryboard: name.text, below: folder, isLaunchScreen: isLaunchScreen)
      else { return nil }
      let outcome = isLaunchScreen ? "it has no launch screen" : "the app stops when it loads it"
      return list.diagnostic(
        .missingStoryboard, "the storyboard \(name.text.quoted) \(cause), so \(outcome)",
        severity: .warning, at: name.offset, help: help)
    }
  }

  private func fault(inStoryboard name: String, below folder: String, isLaunchScreen: Bool)
    -> (cause: String, help: String)?
  {
    // A device may have a variant of its own.
    let stem = name.fileName.cut(at: ".").head
    @Sendable func isIt(_ path: String) -> Bool {
      let name = path.fileName
      return (name.fileExtension == "storyboard" || isLaunchScreen && name.fileExtension == "xib")
        && name.cut(at: ".").head.cut(at: "~").head == stem
    }
    let resources = app.target?.resources()
    let listed = resources?.filter(isIt) ?? []
    if listed.contains(where: { FileStatus($0) != nil || Self.isInAbsentFolder($0) }) { return nil }
    guard let file = FolderWalker.files(in: folder, depth: 16, named: isIt).first else {
      // Without the key, the app would still lack a launch screen.
      let other = isLaunchScreen ? "put `UILaunchScreen` in place of" : "remove"
      return ("does not exist", "add the file, or \(other) the key that names it")
    }
    guard resources != nil, listed.isEmpty else { return nil }
    return (
      "is not among the target's resources",
      "add \(file.quoted) to the Copy Bundle Resources phase of \(app.name.quoted)"
    )
  }

  /// Whether its folder is missing or empty, as it is until a submodule or a script fills it.
  private static func isInAbsentFolder(_ path: String) -> Bool {
    let folder = FilePaths.folder(of: path)
    let holder = folder.fileExtension == "lproj" ? FilePaths.folder(of: folder) : folder
    return FolderWalker.files(in: Survey.key(holder), depth: 1) { _ in true }.isEmpty
  }

  private func carPlay(among apps: [FoundApp]) -> Diagnostic? {
    let keys = Entitlements.carPlayPrefixes
    guard let role = plist.configurations.first(where: \.isForCarPlay),
      app.isEntitled(to: keys) == false,
      // Several brands of an app may share a plist, and only some be for the car.
      !apps.contains(where: { $0.plist?.path == plist.path && $0.isEntitled(to: keys) == true }),
      !scripts.mention(keys, target: app.target)
    else { return nil }
    return list.diagnostic(
      .carPlayNotEntitled,
      "the app has a CarPlay scene but no CarPlay entitlement, so a car does not show it",
      severity: .warning, at: role.offset,
      help: "ask Apple for the entitlement of the app's category, such as "
        + "`com.apple.developer.carplay-audio`, and add it")
  }

  private var webScheme: Diagnostic? {
    guard let scheme = plist.schemes.first(where: { "\($0.text):".isWebURL }) else { return nil }
    let keys = ["com.apple.developer.web-browser"]
    let isBrowser = app.isEntitled(to: keys)
    // Expo's app.json has all of the app's entitlements, even if that is none.
    let isKnown = if case .expo = app.source { true } else { isBrowser != nil }
    guard isBrowser != true, !scripts.mention(keys, target: app.target) else { return nil }
    return list.diagnostic(
      .webScheme,
      "the URL scheme \(scheme.text.quoted) brings no web link to an app that is not a browser",
      severity: isKnown ? .warning : .note, at: scheme.offset,
      help: "remove it; for universal links, add `applinks:` and the site's host to the app's "
        + "associated domains")
  }
}
