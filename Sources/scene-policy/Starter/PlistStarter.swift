import Foundation
import PolicyHost

/// A first policy and spec for an app.
struct PlistStarter {
  private struct Window {
    var name: String
    /// What the targets that belong to it start with.
    var prefix: String
    var screen: String
  }

  /// A scene for one of the plist's configurations.
  private struct Declared {
    var name: String
    var role: SceneRole
    /// Set where the plist's name is taken by another role.
    var plistName: String?
  }

  private let start: StarterApp
  private var plist: InfoPlist { start.plist }
  private let folder: String
  private let variables: [String: String]
  private let main: String
  private let others: [Window]
  /// Nil if the app has none whose name is known.
  private let scheme: String?
  private let site: SiteStarter
  private let shortcuts: [(type: String, screen: String)]

  /// - Parameters:
  ///   - start: The app.
  ///   - folder: Where the files will be written, from which the policy must find the app's.
  ///   - variables: The values that the app was read with.
  init(_ start: StarterApp, folder: String, variables: [String: String]) {
    self.start = start
    self.folder = folder
    self.variables = variables
    let plist = start.plist
    let scheme = start.ownScheme
    let names = Self.names(in: plist).filter { $0.role == .application }.map(\.name)
    // A plist does not say which window is the main one, and the first often is not.
    func suggests(_ words: [String], _ name: String) -> Bool {
      words.contains(where: name.lowercased().contains)
    }
    let auxiliary = ["onboarding", "welcome", "login", "setting", "preference", "about"]
    let taken = Self.names(in: plist).map(\.name)
    let main =
      names.first { suggests(["default", "main"], $0) } ?? names.first { !suggests(auxiliary, $0) }
      ?? names.first ?? (taken.contains("Main") ? "Main Window" : "Main")
    var screens: Set<String> = ["home"]
    others = names.filter { $0 != main }.map { name in
      var slug = name.asciiWords.filter { $0 != "configuration" }.joined(separator: "-")
      if slug.hasSuffix("configuration") { slug.removeLast("configuration".count) }
      slug = screens.claim(slug, otherwise: "window")
      return Window(name: name, prefix: "\(Self.root(scheme))\(slug)/", screen: slug)
    }
    shortcuts = plist.shortcuts.map(\.type).firstOfEach.map { type in
      let last = type.split(separator: ".").last.map(String.init) ?? type
      return (type, screens.claim(last.asciiWords.joined(separator: "_"), otherwise: "shortcut"))
    }
    site = SiteStarter(start, names: &screens)
    self.main = main
    self.scheme = scheme
  }

  var files: [StarterProject.File] {
    let push: JSONValue = [
      "aps": ["alert": ["title": "Hello"], "target-content-id": .string(homeTarget)]
    ]
    let scenes: JSONValue = [["id": "main", "configuration": .string(main), "state": "active"]]
    return [
      .init("policy.lua", policy), .init("policy_spec.lua", spec),
      .init("push.apns", push.indented + "\n"), .init("scenes.json", scenes.indented + "\n"),
    ]
  }

  /// What the app's own targets start with. A target need not be a URL.
  private static func root(_ scheme: String?) -> String { scheme.map { "\($0)://" } ?? "/" }

  private var homeTarget: String { Self.root(scheme) + "home" }
  private var isSwiftUI: Bool { start.app.lifeCycle == .swiftUI }

  /// As the policy will have it: a plist alone may leave its manifest for Xcode to generate.
  private var hasManyWindows: Bool {
    if case .plist = start.app.source { return plist.supportsMultipleScenes != false }
    return start.app.hasManyWindows != false
  }

  private func literal(path: String) -> String { Self.path(to: path, from: folder).luaLiteral }

  private var appDeclaration: String {
    var app = ["app {"]
    switch start.app.source {
    case .project(let path, let target, let isOnlyTarget, _):
      app.append("  project = \(literal(path: path)),")
      if !isOnlyTarget { app.append("  target = \(target.luaLiteral),") }
      if let name = start.configuration {
        app.append("  build_configuration = \(name.luaLiteral),")
      }
    case .expo(let path):
      app.append("  project = \(literal(path: path)),")
    case .plist(let path, let entitlements):
      app.append("  plist = \(literal(path: path)),")
      if let entitlements { app.append("  entitlements = \(literal(path: entitlements)),") }
    }
    if isSwiftUI { app.append("  lifecycle = \"swiftui\",") }
    if !start.associations.isEmpty {
      app += ["  -- Make sure that each host serves the file beside it.", "  associations = {"]
      app += start.associations.map { "    [\($0.luaLiteral)] = \(literal(path: $1))," } + ["  },"]
    }
    if !variables.isEmpty {
      let pairs = variables.sorted { $0.key < $1.key }
      app +=
        ["  variables = {"] + pairs.map { "    [\($0.luaLiteral)] = \($1.luaLiteral)," } + ["  },"]
    }
    let names = plist.urlSchemes + plist.activityTypes + plist.shortcuts.map(\.type)
    if let name = names.first(where: \.hasUnresolvedVariable) {
      app.append(
        "  -- Names such as \(name.quoted) match anything until `variables` gives the values.")
    }
    return (app + ["}"]).joined(separator: "\n")
  }

  private var policy: String {
    var parts = [appDeclaration]
    parts.append(
      """
      -- The main window takes whatever no other window prefers.
      scene \(main.luaLiteral) { default = true }
      """)
    for (index, window) in others.enumerated() {
      let condition = "SELF BEGINSWITH '\(window.prefix)'".luaLiteral
      let note = "-- A plist does not say what each window shows. Put the app's own targets here.\n"
      let strings = "{ \(window.prefix.luaLiteral) }"
      let keys =
        isSwiftUI
        ? ["preferring = \(strings)", "matching = \(strings)"]
        : ["can = false", "prefers = \(condition)", "opens_for = \(condition)"]
      parts.append(
        "\(index == 0 ? note : "")scene \(window.name.luaLiteral) {\n"
          + keys.map { "  \($0),\n" }.joined() + "}")
    }
    for scene in Self.names(in: plist) where scene.role != .application {
      let alias = scene.plistName.map { ", plist_name = \($0.luaLiteral)" } ?? ""
      parts.append(
        "scene \(scene.name.luaLiteral) { role = \(scene.role.name.luaLiteral)\(alias) }")
    }
    for entry in plist.configurations where SceneRole(entry.role) == nil {
      parts.append(
        "-- \(entry.role.quoted) is no role of Apple's, so its configuration is left out.")
    }
    for (type, screen) in shortcuts {
      // A build variable has its value by the time that the app runs.
      let ending = type.hasUnresolvedVariable ? type.pieces(between: ")").last : nil
      let test =
        ending.map { "ENDSWITH \(JSONValue($0).predicateLiteral)" }
        ?? "== \(JSONValue(type).predicateLiteral)"
      parts.append(
        """
        screen \(screen.luaLiteral) {}
        rule \("the quick action \(screen)".luaLiteral) {
          on = "shortcut",
          when = \("type \(test)".luaLiteral),
          decide = keep { screen = \(screen.luaLiteral) },
        }
        """)
    }
    parts += site.declarations
    parts.append("screen \"home\" { route = \(homeTarget.luaLiteral) }")
    parts += others.map {
      "screen \($0.screen.luaLiteral) { route = \("\($0.prefix):id".luaLiteral) }"
    }
    return parts.joined(separator: "\n\n") + "\n"
  }

  private var spec: String {
    func test(_ name: String, _ event: String, _ checks: String..., scenes: Bool = true) -> String {
      let decision = "local decision = routing:decide(event, \(scenes ? "scenes" : "{}"))"
      let lines = ["local event = \(event)", decision] + checks
      return "  it(\(name.luaLiteral), function()\n\(lines.map { "    \($0)\n" }.joined())  end)"
    }
    func shows(_ screen: String) -> String {
      "assert.equal(\(screen.luaLiteral), decision.data.screen)"
    }
    let inMain = "assert.activates(decision, \"main\")"
    var tests = [
      test(
        "opens the main window at launch", "events.launch {}",
        "assert.opens(decision, \(main.luaLiteral))", scenes: false),
      test(
        "takes a push in the main window", "fixture \"push.apns\"", inMain,
        shows("home")),
    ]
    if scheme != nil {
      tests.append(test("takes its own links", "events.url \(homeTarget.luaLiteral)", inMain))
    }
    for window in others {
      tests.append(
        test(
          "opens \(window.name) for its targets",
          "events.notification { target = \("\(window.prefix)1".luaLiteral) }",
          "assert.opens(decision, \(window.name.luaLiteral))", scenes: false))
    }
    if let type = plist.activityTypes.first(where: { !App.isSystemActivity($0) }) {
      tests.append(
        test(
          "opens \(hasManyWindows ? "a" : "no second") window for a dragged activity",
          "events.drop { items = { { activity = { type = \(type.luaLiteral) } } } }",
          hasManyWindows ? "assert.opens(decision, \(main.luaLiteral))" : "assert.ignores(decision)"
        ))
    }
    for (type, screen) in shortcuts {
      tests.append(
        test(
          "handles the shortcut \(type)", "events.shortcut { type = \(type.luaLiteral) }", inMain,
          shows(screen)))
    }
    for (screen, link) in site.examples {
      tests.append(
        test("follows a link to \(screen)", "events.url \(link.luaLiteral)", shows(screen)))
    }
    return """
      local routing = policy "policy.lua"
      local scenes = fixture "scenes.json"

      describe("the app", function()
      \(tests.joined(separator: "\n\n"))
      end)

      """
  }

  /// A policy's names are unique, so a window keeps one that a plist repeats across roles.
  private static func names(in plist: InfoPlist) -> [Declared] {
    let entries = plist.configurations.compactMap { entry in
      let name = entry.name.flatMap { (1...1000).contains($0.utf8.count) ? $0 : nil }
      return SceneRole(entry.role).map { (name: name, role: $0) }
    }
    let windows = entries.filter { $0.role == .application && $0.name != nil }
    var scenes: [Declared] = []
    var taken: Set<String> = []
    var seen: Set<[String?]> = []
    for (given, role) in windows + entries.filter({ $0.role != .application })
    where seen.insert([given, role.name]).inserted {
      var name = given ?? role.name
      if taken.contains(name) { name += " (\(role.name.shortened(to: 16)))" }
      while !taken.insert(name).inserted { name += "'" }
      scenes.append(Declared(name: name, role: role, plistName: given == name ? nil : given))
    }
    return scenes
  }

  /// `folder` may not exist yet.
  private static func path(to file: String, from folder: String) -> String {
    func parts(_ path: String) -> [String] {
      var known = FilePaths.resolve(path, from: "")
      var missing = [String]()
      while !known.isEmpty, FilePaths.real(known) == nil {
        missing.insert(known.fileName, at: 0)
        known = FilePaths.folder(of: known)
      }
      let real = FilePaths.real(known.isEmpty ? "." : known) ?? ""
      return real.split(separator: "/").map(String.init) + missing
    }
    let target = parts(file)
    let start = parts(folder)
    let shared = zip(target, start).prefix { $0 == $1 }.count
    return (start.dropFirst(shared).map { _ in ".." } + target.dropFirst(shared))
      .joined(separator: "/")
  }
}
