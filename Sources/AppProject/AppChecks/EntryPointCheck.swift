import SceneCore

extension Diagnostic.Code {
  package static let leftInAppDelegate = Self("left-in-app-delegate")
  package static let coldEventNotRead = Self("cold-event-not-read")
  package static let noCallback = Self("no-callback")
  package static let noSceneWindow = Self("no-scene-window")
}

/// One way into an app. Each list has the names in Swift first, and then those in Objective-C.
private struct EntryPoint {
  /// "a link".
  let noun: String
  let appMethods: [String]
  let launchOptions: [String]
  let sceneMethods: [String]
  let connectionOptions: [String]
  /// The SwiftUI modifiers that take it.
  var modifiers: [String] = []
  /// A modifier that is given one of these activity types does not take it.
  var otherActivityTypes: [String] = []
  /// Code that has one of these names may need no callback for it.
  var otherHandlers: [String] = []

  static let url = EntryPoint(
    noun: "a URL",
    appMethods: [
      "application(_:open:", "application(_:handleOpen:", "application:openURL:",
      "application:handleOpenURL:",
    ],
    launchOptions: ["url", "UIApplicationLaunchOptionsURLKey"],
    sceneMethods: ["scene(_:openURLContexts:)", "scene:openURLContexts:"],
    connectionOptions: ["urlContexts", "URLContexts"],
    modifiers: ["onOpenURL", "onScreen", "onSceneDestination"],
    // These take a link to the app's scheme themselves, or only need it to bring the app forward.
    otherHandlers: [
      "ASWebAuthenticationSession", "SFAuthenticationSession", "webAuthenticationSession",
      "handlesExternalEvents",
    ])

  static let universalLink = activity(
    "a universal link",
    modifiers: ["onOpenURL", "onContinueUserActivity", "onScreen", "onSceneDestination"],
    except: ["CSSearchableItemActionType", "CSQueryContinuationActionType"])

  static let activity = activity(
    "an activity", modifiers: ["onContinueUserActivity", "onScreen", "onSceneDestination"])

  static let quickAction = EntryPoint(
    noun: "a quick action",
    appMethods: ["application(_:performActionFor:", "application:performActionForShortcutItem:"],
    launchOptions: ["shortcutItem", "UIApplicationLaunchOptionsShortcutItemKey"],
    sceneMethods: [
      "windowScene(_:performActionFor:completionHandler:)", "windowScene(_:performActionFor:)",
      "windowScene:performActionForShortcutItem:",
    ],
    connectionOptions: ["shortcutItem"])

  private static func activity(_ noun: String, modifiers: [String], except others: [String] = [])
    -> EntryPoint
  {
    EntryPoint(
      noun: noun, appMethods: ["application(_:continue:", "application:continueUserActivity:"],
      launchOptions: [
        "userActivityDictionary", "UIApplicationLaunchOptionsUserActivityDictionaryKey",
      ],
      sceneMethods: ["scene(_:continue:)", "scene:continueUserActivity:"],
      connectionOptions: ["userActivities"], modifiers: modifiers, otherActivityTypes: others)
  }
}

/// Checks that the code has a callback for each scheme, domain and quick action that the app declares.
struct EntryPointCheck {
  /// What in the app's files asks for an entry point.
  private struct Claim {
    /// "the scheme `notes`".
    let name: String
    let list: PropertyList
    let offset: Int
  }

  private let build: AppBuild
  private let plist: InfoPlist
  private let code: AppCode
  private let hasScenes: Bool
  private let sceneDelegates: DelegateClasses
  private let isSwiftUI: Bool
  private var findings: [Diagnostic] = []

  static func findings(in app: FoundApp) -> [Diagnostic] {
    guard let plist = app.shippingBuild.plist, app.lifeCycle != .unknown else { return [] }
    var check = EntryPointCheck(app, plist: plist)
    check.run()
    return check.findings
  }

  private init(_ app: FoundApp, plist: InfoPlist) {
    build = app.shippingBuild
    self.plist = plist
    code = app.code
    hasScenes = app.lifeCycle != .noScenes
    isSwiftUI = code.scenes.isSwiftUI
    sceneDelegates = DelegateClasses(named: Self.sceneDelegateNames(plist, code), in: code)
  }

  /// Those of the windows, by the plist and by the code that configures scenes.
  private static func sceneDelegateNames(_ plist: InfoPlist, _ code: AppCode) -> [String] {
    var names = plist.configurations.filter { SceneRole($0.role) == .application }
      .compactMap { $0.delegate?.text.pieces(between: ".").last }.filter { !$0.isEmpty }
    guard code.scenes.setsDelegateClass else { return names }
    let protocols = ["UIWindowSceneDelegate", "UISceneDelegate"]
    names += code.outlines.types { $0.parents.contains(where: protocols.contains) }.map(\.type.name)
    for file in code.outlines {
      for index in file.tokens.indices
      where file[index] == "delegateClass" && file[index + 1] == "=" {
        // `Name.self` or `[Name class]`. Anything else may give any class.
        let isPlain = file[index + 4] == "self" || file[index + 4] == "class"
        names.append(file[index + (isPlain && !file.isSwift ? 3 : 2)])
      }
    }
    return names
  }

  private mutating func run() {
    // That is SceneDelivery's app delegate, whose scene delegate takes every event.
    if isSwiftUI, code.outlinesMention(["DispatchingAppDelegate"]) { return }
    if hasScenes {
      // In SwiftUI, an app delegate from an SDK may supply a scene delegate.
      guard isSwiftUI ? code.appDelegate.unseenClasses.isEmpty : !sceneDelegates.names.isEmpty,
        !sceneDelegates.mayDoMore
      else { return }
    } else if code.appDelegate.names.isEmpty || code.appDelegate.mayDoMore {
      return
    }
    let scheme = plist.schemes.first { !ForeignSchemes.contains($0.text.asciiLowercased) }
    let opensFiles = !plist.documentTypes.isEmpty && !code.outlinesMention(["DocumentGroup"])
    if !plist.schemes.isEmpty || opensFiles {
      // A sign-in comes back to an app that is running.
      check(
        .url, claim: claim("the scheme", scheme, in: build.plistFile),
        comesCold: scheme != nil || opensFiles)
    }
    if let domain = build.entitlements?.entries.first(where: { $0.service == "applinks" }) {
      check(.universalLink, claim: claim("the domain", domain.host, in: build.entitlementsFile))
    } else if code.outlinesMention(["CSSearchableItemActionType"]) {
      check(.activity, claim: nil)
    } else if !plist.activityTypes.isEmpty {
      // Handoff comes by the callback even at launch.
      check(.activity, claim: nil, comesCold: false)
    }
    check(.quickAction, claim: claim("the quick action", plist.firstShortcut, in: build.plistFile))
    guard hasScenes else { return }
    checkLaunchingPush()
    if !isSwiftUI { checkWindow() }
  }

  private func claim(_ kind: String, _ value: PlistText?, in list: PropertyList?) -> Claim? {
    guard let value, let list else { return nil }
    return Claim(name: "\(kind) \(value.text.quoted)", list: list, offset: value.offset)
  }

  /// - Parameter comesCold: Whether it may launch the app, and so come in the connection options.
  private mutating func check(_ entry: EntryPoint, claim: Claim?, comesCold: Bool = true) {
    let old = code.appDelegate.method(entry.appMethods) { $0.file.doesWork($0.method) }
    guard hasScenes else {
      if code.appDelegate.method(entry.appMethods) == nil, let claim {
        reportNoCallback(entry, claim)
      }
      return
    }
    if isSwiftUI, hasModifier(for: entry) { return }
    if let (method, file) = sceneDelegates.method(entry.sceneMethods) {
      guard comesCold, file.doesWork(method), !optionUses.mayRead(entry.connectionOptions) else {
        return
      }
      let option = entry.connectionOptions[file.isSwift ? 0 : entry.connectionOptions.count - 1]
      add(
        .coldEventNotRead,
        "\(method.selector.quoted) is not called for \(entry.noun) that launches the app, and the "
          + "connection options' `\(option)` is never read",
        at: file.place(at: method.offset),
        help: "read it in `scene(_:willConnectTo:options:)`, and handle it in the same way")
    } else if let (method, file) = old {
      add(
        .leftInAppDelegate,
        "the app has \(isSwiftUI ? "SwiftUI's life cycle" : "scenes"), so UIKit does not call "
          + "\(method.selector.quoted), and \(entry.noun) never reaches this code",
        at: file.place(at: method.offset), help: remedy(entry))
    } else if !optionUses.mayRead(entry.connectionOptions),
      let place = launchOption(entry.launchOptions)
    {
      reportLaunchOptions(entry.noun, at: place, help: remedy(entry))
    } else if let claim {
      reportNoCallback(entry, claim)
    }
  }

  private func hasModifier(for entry: EntryPoint) -> Bool {
    code.outlines.contains { file in
      file.tokens.indices.contains {
        entry.modifiers.contains(file[$0]) && !entry.otherActivityTypes.contains(file[$0 + 2])
      }
    }
  }

  private var optionUses: ConnectionOptionUses { ConnectionOptionUses(code.outlines) }

  private func remedy(_ entry: EntryPoint) -> String {
    if isSwiftUI, let modifier = entry.modifiers.first {
      return "take it with `.\(modifier)` on the window's root view"
    }
    return "take it in \(isSwiftUI || !hasScenes ? "a" : "the") scene delegate: in "
      + "`\(entry.sceneMethods[0])`, and at launch from `connectionOptions.\(entry.connectionOptions[0])`"
  }

  private mutating func reportNoCallback(_ entry: EntryPoint, _ claim: Claim) {
    if !entry.otherHandlers.isEmpty, code.mentions(entry.otherHandlers) { return }
    let doubt: String? =
      if code.usesSDK {
        "one of the SDKs that it imports takes it"
      } else if code.hasGaps {
        "a source file that is absent takes it"
      } else if hasModifier(for: entry) {
        "a SwiftUI view gets it without SwiftUI's life cycle"
      } else {
        nil
      }
    let isReadCold = hasScenes && optionUses.mayRead(entry.connectionOptions)
    let outcome = "\(entry.noun) only brings the \(isReadCold ? "running " : "")app forward"
    findings.append(
      claim.list.diagnostic(
        .noCallback,
        "the code has no callback for \(claim.name), so \(doubt.map { "unless \($0), " } ?? "")\(outcome)",
        severity: doubt == nil ? .warning : .note, at: claim.offset, help: remedy(entry)))
  }

  private mutating func checkLaunchingPush() {
    let keys = ["remoteNotification", "UIApplicationLaunchOptionsRemoteNotificationKey"]
    guard let place = launchOption(keys), !optionUses.mayRead(["notificationResponse"]),
      !code.mentions(["UNNotificationResponse"])
    else { return }
    reportLaunchOptions(
      "a tapped notification", at: place,
      help: "read `connectionOptions.notificationResponse` in `scene(_:willConnectTo:options:)`")
  }

  /// Where the app delegate looks up one of `keys`, a Swift name and a C one, in its launch options.
  private func launchOption(_ keys: [String]) -> SourcePlace? {
    for (method, file) in code.appDelegate.methods
    where method.selector.contains("FinishLaunchingWithOptions") {
      let found = method.body.first { index in
        file[index] == keys[1]
          || file[index] == keys[0] && file[index - 1] == "." && file[index + 1] == "]"
            && (file[index - 2] == "LaunchOptionsKey"
              || file[index - 2] == "[" && ["?", "!", "launchOptions"].contains(file[index - 3]))
      }
      if let found { return file.place(at: file.tokens[found].offset) }
    }
    return nil
  }

  private mutating func reportLaunchOptions(_ noun: String, at place: SourcePlace, help: String) {
    add(
      .leftInAppDelegate,
      "the app has scenes, so its launch options are nil, and \(noun) never reaches this code",
      at: place, help: help)
  }

  /// A window that the app delegate makes belongs to no scene, and is not shown.
  private mutating func checkWindow() {
    let attaching = ["windowScene", "initWithWindowScene", "setWindowScene"]
    let isAttached = code.outlines.contains { file in
      file.tokens.indices.contains { attaching.contains(file[$0]) && file[$0 - 1] != "func" }
    }
    let launch = code.appDelegate.methods.first { method, file in
      method.selector.contains("FinishLaunchingWithOptions")
        && file.mentions(["UIWindow"], in: method.body)
        && file.mentions(["makeKeyAndVisible"], in: method.body)
    }
    guard let (method, file) = launch, !isAttached,
      !plist.configurations.contains(where: { $0.storyboard != nil }),
      !code.outlinesMention(["storyboard"]), !code.mentions(Array(attaching.dropFirst()))
    else { return }
    add(
      .noSceneWindow,
      "the app delegate makes the window, which belongs to no scene, so the app shows a black screen",
      at: file.place(at: method.offset),
      help: "make it with `UIWindow(windowScene:)` in `scene(_:willConnectTo:options:)`")
  }

  private mutating func add(
    _ code: Diagnostic.Code, _ message: String, at place: SourcePlace, help: String
  ) {
    findings.append(Diagnostic(code, message, severity: .warning, at: place, help: help))
  }
}
