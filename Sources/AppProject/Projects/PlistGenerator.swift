import SceneCore

extension Diagnostic.Code {
  package static let erasedConfigurations = Self("erased-configurations")
  package static let ignoredSetting = Self("ignored-setting")
}

/// Merges into an Info.plist the keys that Xcode generates and that matter here.
struct PlistGenerator {
  private static let prefix = "INFOPLIST_KEY_"
  private static let manifestKey = "UIApplicationSceneManifest"
  private static let manifestSetting = "\(prefix)\(manifestKey)_Generation"
  private static let launchSetting = "\(prefix)UILaunchScreen_Generation"
  private static let multipleKey = "UIApplicationSupportsMultipleScenes"
  private static let flags = ["UIRequiresFullScreen", "WKApplication", "WKWatchOnly"]
  private static let orientations = "UISupportedInterfaceOrientations"
  /// Keys that people expect a setting for, though Xcode has none.
  private static let inventions = [
    multipleKey, manifestKey, "CFBundleURLTypes", "CFBundleURLSchemes", "NSUserActivityTypes",
    "UIApplicationShortcutItems", "CFBundleDocumentTypes",
  ]

  private(set) var list: PropertyList
  private let settings: SettingsTable

  init(_ list: PropertyList, settings: SettingsTable) {
    self.list = list
    self.settings = settings
  }

  /// What a build adds even if it does not generate the plist.
  mutating func addBuildKeys() {
    if list.root["CFBundleIdentifier"] == nil { addBundleID() }
    let families = (settings["TARGETED_DEVICE_FAMILY"] ?? "").split { !$0.isNumber }
    guard !families.isEmpty else { return }
    remove("UIDeviceFamily")
    add("UIDeviceFamily", from: "TARGETED_DEVICE_FAMILY", JSONValue(families.map(String.init)))
  }

  private mutating func addBundleID() {
    if settings["PRODUCT_BUNDLE_IDENTIFIER"] != nil {
      add("CFBundleIdentifier", from: "PRODUCT_BUNDLE_IDENTIFIER", "$(PRODUCT_BUNDLE_IDENTIFIER)")
    }
  }

  mutating func addGeneratedKeys() {
    addBundleID()
    for key in Self.flags {
      if let flag = settings.flag(Self.prefix + key), flag || !key.hasPrefix("WK") {
        add(key, from: Self.prefix + key, .bool(flag))
      }
    }
    for key in ["UIMainStoryboardFile", "UILaunchStoryboardName"] {
      if let name = settings[Self.prefix + key] { add(key, from: Self.prefix + key, .string(name)) }
    }
    if settings.flag(Self.launchSetting) == true {
      add("UILaunchScreen", from: Self.launchSetting, [:])
    }
    for (suffix, variant) in [("", ""), ("_iPad", "~ipad")] {
      let setting = Self.prefix + Self.orientations + suffix
      let words = settings.words(setting)
      if !words.isEmpty { add(Self.orientations + variant, from: setting, JSONValue(words)) }
    }
    if settings.flag(Self.manifestSetting) == true {
      warnOfErasure()
      add(
        Self.manifestKey, from: Self.manifestSetting,
        [Self.multipleKey: true, "UISceneConfigurations": [:]])
    }
    for key in Self.inventions { warnOfInvention(key) }
  }

  private mutating func warnOfErasure() {
    let manifest = list.root[Self.manifestKey]
    let roles = manifest?["UISceneConfigurations"]
    let count = (roles?.entries ?? []).reduce(0) { $0 + ($1.value.elements?.count ?? 0) }
    func warn(_ effect: String, at value: PlistValue) {
      list.findings.append(
        list.diagnostic(
          .erasedConfigurations, "Xcode generates the scene manifest, which \(effect)",
          severity: .warning, at: value.offset,
          help: "set `\(Self.manifestSetting)` to NO, so that this manifest ships as it is written")
      )
    }
    if let roles, count > 0 {
      let what = count == 1 ? "the configuration" : "the \(count) configurations"
      warn("erases \(what) written here", at: roles)
    } else if let flag = manifest?[Self.multipleKey], flag.scalar == false {
      warn("sets `\(Self.multipleKey)` to true, whatever is written here", at: flag)
    }
  }

  private mutating func warnOfInvention(_ key: String) {
    let setting = Self.prefix + key
    guard settings[setting] != nil, let place = settings.places[setting] else { return }
    // Where the app has the key anyway, the setting does no harm.
    if key == Self.multipleKey {
      let isOn = list.root[Self.manifestKey]?[key]?.scalar?.bool ?? false
      if isOn == settings.flag(setting) { return }
    } else if list.root[key == "CFBundleURLSchemes" ? "CFBundleURLTypes" : key] != nil {
      return
    }
    let isOverridden = key == Self.multipleKey && settings.flag(Self.manifestSetting) == true
    list.findings.append(
      Diagnostic(
        .ignoredSetting, "Xcode has no setting `\(setting)`, so the app does not get that key",
        severity: .warning, at: place(),
        help: "write `\(key)` in the file that `INFOPLIST_FILE` names"
          + (isOverridden ? ", and set `\(Self.manifestSetting)` to NO" : "")))
  }

  private mutating func remove(_ key: String) {
    list.root.content = .dictionary((list.root.entries ?? []).filter { $0.key != key })
  }

  /// A scalar replaces the file's, arrays are united, and dictionaries merge one level deep.
  private mutating func add(_ key: String, from setting: String, _ value: JSONValue) {
    let place = settings.places[setting] ?? { [path = list.path] in SourcePlace(file: path) }
    let offset = list.offset(for: .init(name: setting, place: place))
    var merged = PlistValue(json: value, at: offset)
    if let own = list.root[key]?.elements, let generated = merged.elements {
      merged.content = .array(
        own + generated.filter { new in !own.contains { $0.scalar == new.scalar } })
    } else if let own = list.root[key]?.entries, let generated = merged.entries {
      merged.content = .dictionary(own.filter { merged[$0.key] == nil } + generated)
    }
    remove(key)
    list.root.content = .dictionary(
      (list.root.entries ?? []) + [.init(key: key, keyOffset: offset, value: merged)])
  }
}

extension PlistValue {
  /// `value`, with every part of it at `offset`.
  init(json value: JSONValue, at offset: Int) {
    if let elements = value.array {
      self.init(.array(elements.map { PlistValue(json: $0, at: offset) }), at: offset)
    } else if let members = value.object {
      let entries = members.filter { $0.value != .null }.map {
        Entry(key: $0.key, keyOffset: offset, value: PlistValue(json: $0.value, at: offset))
      }
      self.init(.dictionary(entries), at: offset)
    } else {
      self.init(.scalar(value), at: offset)
    }
  }
}
