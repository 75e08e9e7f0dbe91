import SceneCore

extension Diagnostic.Code {
  package static let duplicateConfiguration = Self("duplicate-configuration")
  package static let undocumentedShortcutTarget = Self("undocumented-shortcut-target")
  package static let multipleScenesOff = Self("multiple-scenes-off")
  package static let illegalURLScheme = Self("illegal-url-scheme")
}

/// What an Info.plist says about windows, links, documents and shortcuts.
package struct InfoPlist: Sendable {
  package struct Configuration: Sendable {
    /// Nil for an entry that has none, which serves as its role's default.
    package var name: String?
    /// Apple's string.
    package var role: String
    var offset: Int
    var delegate: PlistText?
    var storyboard: PlistText?

    var isForCarPlay: Bool { role.hasPrefix("CPTemplate") }
  }

  package let path: String
  package let product: PlistProduct
  package private(set) var hasManifest = false
  package private(set) var bundleID: String?
  /// Nil if the file leaves it to Xcode: it has no manifest, or a variable decides.
  package private(set) var supportsMultipleScenes: Bool?
  package private(set) var configurations: [Configuration] = []
  package private(set) var activityTypes: [String] = []
  private(set) var schemes: [PlistText] = []
  package var urlSchemes: [String] { schemes.map(\.text) }
  package private(set) var documentTypes: [String] = []
  package private(set) var types: [TypeHierarchy.Declaration] = []
  package private(set) var shortcuts: [App.Shortcut] = []
  private(set) var firstShortcut: PlistText?
  package private(set) var findings: [Diagnostic] = []

  private static let manifestKeys = [
    "UIApplicationSupportsMultipleScenes", "UISceneConfigurations",
  ]
  private static let roles = [
    "UIWindowSceneSessionRoleApplication", "UIWindowSceneSessionRoleExternalDisplay",
    "UIWindowSceneSessionRoleExternalDisplayNonInteractive",
    "CPTemplateApplicationSceneSessionRoleApplication",
  ]
  private static let shortcutPrefix = "UIApplicationShortcutItem"

  /// `code` says what the app's sources do. It is asked only when a warning depends on it.
  package init(
    _ list: PropertyList, variables: [String: String] = [:], code: () -> SceneCode = { SceneCode() }
  ) throws(Diagnostic) {
    product = PlistProduct(list)
    path = list.path
    var reader = try PlistReader(list, variables: variables)
    reader.checkSpelling(
      in: reader.root,
      of: [
        "UIApplicationSceneManifest", "NSUserActivityTypes", "UIApplicationShortcutItems",
        "CFBundleURLTypes", "CFBundleDocumentTypes", "UIRequiresFullScreen",
      ])
    bundleID = reader.string(reader.setting("CFBundleIdentifier"))
    activityTypes = reader.strings(reader.setting("NSUserActivityTypes"))
    readManifest(&reader)
    readSchemes(&reader)
    readTypes(&reader)
    readShortcuts(&reader)
    if product.mayBeApp {
      KeyPlaces.infoPlist.check(&reader)
      MultitaskingCheck.check(&reader, hasManyWindows: supportsMultipleScenes == true)
      LifeCycleCheck.check(&reader, product: product, code: code)
    }
    findings = reader.findings.all
  }

  private mutating func readManifest(_ reader: inout PlistReader) {
    guard let manifest = reader.dictionary(reader.setting("UIApplicationSceneManifest")) else {
      return
    }
    hasManifest = true
    reader.checkSpelling(in: manifest, of: Self.manifestKeys)
    let setting = manifest["UIApplicationSupportsMultipleScenes"]
    supportsMultipleScenes = reader.flag(setting)
    if setting?.value.string?.hasUnresolvedVariable != true {
      supportsMultipleScenes = supportsMultipleScenes ?? false
    }
    guard let roles = reader.dictionary(manifest["UISceneConfigurations"]) else { return }
    reader.checkSpelling(in: roles, of: Self.roles)
    // The binary form keeps no order of keys, so the file's order must not matter.
    let byName = Dictionary(roles.members.map { ($0.key, $0) }) { $1 }
    for (key, role) in byName.sorted(by: { $0.key < $1.key })
    where !KeyPlaces.infoPlist.isMisplaced(key, in: "UISceneConfigurations") {
      readRole(role, &reader)
    }

    let windows = configurations.count { SceneRole($0.role) == .application }
    if supportsMultipleScenes == false, windows > 1 {
      reader.report(
        .multipleScenesOff,
        "there are \(windows) window configurations, but `UIApplicationSceneManifest."
          + "UIApplicationSupportsMultipleScenes` is not true, so only one window can be open",
        at: setting ?? manifest, help: "set it to `<true/>` if they should be open side by side")
    }
  }

  private mutating func readRole(_ role: PlistNode, _ reader: inout PlistReader) {
    var names = ByteTable()
    for entry in reader.dictionaries(role) {
      reader.checkSpelling(
        in: entry,
        of: ["UISceneConfigurationName", "UISceneDelegateClassName", "UISceneStoryboardFile"])
      let node = entry["UISceneConfigurationName"]
      let name = reader.string(node)
      if let node, let name, names.insert(name, value: 0) != nil {
        reader.report(
          .duplicateConfiguration,
          "the configuration name \(name.quoted) is used twice in its role, again at \(node.name)",
          severity: .error, at: node, atKey: false,
          help: "rename one; a name must pick one configuration")
        continue
      }
      configurations.append(
        Configuration(
          name: name, role: role.key, offset: role.keyOffset,
          delegate: reader.text(entry["UISceneDelegateClassName"]),
          storyboard: reader.text(entry["UISceneStoryboardFile"])))
    }
  }

  private mutating func readSchemes(_ reader: inout PlistReader) {
    for type in reader.dictionaries(reader.setting("CFBundleURLTypes")) {
      reader.checkSpelling(in: type, of: ["CFBundleURLSchemes"])
      for node in reader.array(type["CFBundleURLSchemes"]) ?? [] {
        guard let scheme = reader.string(node), !scheme.isEmpty else { continue }
        schemes.append(PlistText(text: scheme, offset: node.value.offset))
        guard let fault = SchemeFault(scheme) else { continue }
        reader.report(
          fault.code, "no URL has the scheme \(scheme.quoted), which \(node.name) gives",
          at: node, help: fault.help)
      }
    }
  }

  private mutating func readTypes(_ reader: inout PlistReader) {
    for key in ["UTExportedTypeDeclarations", "UTImportedTypeDeclarations"] {
      for type in reader.dictionaries(reader.setting(key)) {
        guard let identifier = reader.string(type["UTTypeIdentifier"]) else { continue }
        let tags = reader.dictionary(type["UTTypeTagSpecification"])
        types.append(
          TypeHierarchy.Declaration(
            identifier: identifier, parents: reader.oneOrMoreStrings(type["UTTypeConformsTo"]),
            extensions: reader.oneOrMoreStrings(tags?["public.filename-extension"])))
      }
    }
    for document in reader.dictionaries(reader.setting("CFBundleDocumentTypes")) {
      let identifiers = reader.oneOrMoreStrings(document["LSItemContentTypes"])
      documentTypes += identifiers
      // The older way to claim a file, which `LSItemContentTypes` overrides.
      guard identifiers.isEmpty else { continue }
      for suffix in reader.oneOrMoreStrings(document["CFBundleTypeExtensions"]) {
        let type = suffix == "*" ? "public.data" : "dyn.\(suffix)"
        documentTypes.append(type)
        guard suffix != "*" else { continue }
        types.append(.init(identifier: type, parents: ["public.data"], extensions: [suffix]))
      }
    }
  }

  private mutating func readShortcuts(_ reader: inout PlistReader) {
    let prefix = Self.shortcutPrefix
    let targetKey = prefix + "TargetContentIdentifier"
    for item in reader.dictionaries(reader.setting(prefix + "s")) {
      reader.checkSpelling(in: item, of: ["Type", "Title", "UserInfo"].map { prefix + $0 })
      for key in [prefix + "Type", prefix + "Title"] where item[key] == nil {
        reader.report(
          .missingKey, "the shortcut \(item.name) has no `\(key)`", at: item,
          help: "add it; a shortcut needs a type and a title")
      }
      for member in item.members where member.key.withoutInvisibles == targetKey {
        reader.report(
          .undocumentedShortcutTarget,
          "\(member.name) is not a key that Apple documents, and may have no effect", at: member,
          help: "make the shortcut in code, and set its `targetContentIdentifier` there")
      }
      guard let type = reader.string(item[prefix + "Type"]) else { continue }
      firstShortcut = firstShortcut ?? PlistText(text: type, offset: item.value.offset)
      var shortcut = App.Shortcut(type: type)
      shortcut.title = reader.string(item[prefix + "Title"])
      shortcut.target = reader.string(item[targetKey])
      if let info = reader.dictionary(item[prefix + "UserInfo"]) {
        shortcut.userInfo = reader.json(info).object ?? [:]
      }
      shortcuts.append(shortcut)
    }
  }
}

/// Why a name cannot be a URL's scheme (RFC 3986).
struct SchemeFault {
  let code: Diagnostic.Code
  let help: String

  /// Nil for a legal scheme, and for one that a variable decides.
  init?(_ scheme: String) {
    guard !scheme.utf8.contains(UInt8(ascii: "$")) else { return nil }
    if scheme.contains(where: { $0 == ":" || $0 == "/" || $0.isWhitespace }) {
      code = .invalidValue
      help = "give the name alone, with no `://` and no spaces"
      return
    }
    let legal = scheme.utf8.map { byte in
      byte.isASCIILetter || byte.isASCIIDigit || "+.".utf8.contains(byte) ? byte : 0x2D
    }
    let start = legal.first?.isASCIILetter == true ? "" : "app"
    let mended = start + String(decoding: legal, as: UTF8.self)
    guard mended != scheme else { return nil }
    code = .illegalURLScheme
    help =
      "start with a letter, and use only ASCII letters, digits, `+`, `-` and `.`, as in "
      + "\(mended.quoted); change the app's links with it"
  }
}
