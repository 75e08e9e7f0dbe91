import SceneCore

extension Diagnostic.Code {
  package static let misplacedKey = Self("misplaced-key")
}

/// Where each key belongs, to find those that were pasted at the wrong depth.
struct KeyPlaces: Sendable {
  private static let top = ""
  /// Stands for any of Apple's roles, which are an open set.
  private static let role = "SceneSessionRole"
  /// Below these, the keys are the app's own or an extension's.
  private static let opaque = ["UIApplicationShortcutItemUserInfo", "NSExtension"]

  static let infoPlist = KeyPlaces([
    top: [
      "UIApplicationSceneManifest", "NSUserActivityTypes", "UIApplicationShortcutItems",
      "CFBundleURLTypes", "CFBundleDocumentTypes", "UTExportedTypeDeclarations",
      "UTImportedTypeDeclarations", "UIRequiresFullScreen", "UISupportedInterfaceOrientations",
    ],
    "UIApplicationSceneManifest": ["UIApplicationSupportsMultipleScenes", "UISceneConfigurations"],
    "UISceneConfigurations": [role],
    role: [
      "UISceneConfigurationName", "UISceneDelegateClassName", "UISceneClassName",
      "UISceneStoryboardFile",
    ],
    "CFBundleURLTypes": ["CFBundleURLSchemes"],
    "CFBundleDocumentTypes": ["LSItemContentTypes"],
    "UIApplicationShortcutItems": ["Type", "Title", "UserInfo"].map {
      "UIApplicationShortcutItem\($0)"
    },
  ])

  static let entitlements = KeyPlaces([top: [Entitlements.domainsKey]])

  /// The key of the dictionary, or of the array of them, that should hold each key.
  private var parents: [String: String] = [:]

  private init(_ children: [String: [String]]) {
    for (parent, keys) in children {
      for key in keys { parents[key] = parent }
    }
  }

  /// The keys that belong at the top of the file.
  var topKeys: [String] { parents.filter { $0.value == Self.top }.keys.sorted() }

  /// Without a suffix for a platform or device, as in `-macos` and `~ipad`.
  static func baseName(of key: String) -> String {
    if key.contains(role) { return role }
    return key == Entitlements.domainsKey ? key : String(key.prefix { $0 != "~" && $0 != "-" })
  }

  func knows(_ key: String) -> Bool { parents[Self.baseName(of: key)] != nil }

  func isMisplaced(_ key: String, in parent: String) -> Bool {
    parents[Self.baseName(of: key)].map { $0 != Self.baseName(of: parent) } ?? false
  }

  func check(_ reader: inout PlistReader) {
    var pending = [(node: reader.root, key: Self.top)]
    while let (node, key) = pending.popLast() {
      let members = node.members
      for member in members where isMisplaced(member.key, in: key) {
        report(member, in: node, &reader)
      }
      let children =
        members.filter { !Self.opaque.contains($0.key) }.map { (node: $0, key: $0.key) }
        + node.elements.map { (node: $0, key: key) }
      pending += children.filter { $0.node.value.scalar == nil }.reversed()
    }
    if !knows(Entitlements.domainsKey), let stray = reader.root[Entitlements.domainsKey] {
      reader.report(
        .misplacedKey, "\(stray.name) has no effect in an Info.plist", at: stray,
        help: "move it to the app's entitlements file")
    }
  }

  private func report(_ member: PlistNode, in holder: PlistNode, _ reader: inout PlistReader) {
    let parent = parents[Self.baseName(of: member.key)] ?? Self.top
    let manifest = reader.setting("UIApplicationSceneManifest")
    let (destination, words): (PlistNode?, String) =
      switch parent {
      case Self.top: (reader.root, "to the top level of the file")
      case "UIApplicationSceneManifest":
        (manifest, "\(holder.path.hasPrefix(parent) ? "up " : "")into `\(parent)`")
      case "UISceneConfigurations":
        (manifest?[parent], "into `UIApplicationSceneManifest.\(parent)`")
      case Self.role:
        (nil, "into a dictionary in the array of its role, under `UISceneConfigurations`")
      default: (nil, "into a dictionary in the array `\(parent)`")
      }
    let isTaken = destination?[member.key] != nil
    reader.report(
      .misplacedKey,
      "\(member.name) has no effect \(holder.path.isEmpty ? "at the top of the file" : "there")",
      at: member,
      help: "move it \(words)\(isTaken ? ", and merge it with the one that is there" : "")")
  }
}
