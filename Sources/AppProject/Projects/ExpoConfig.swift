import SceneCore

/// Reads Expo's app.json into the Info.plist and entitlements that `expo prebuild` would write.
struct ExpoConfig {
  static let scriptNames = ["js", "ts", "mjs", "cjs", "mts", "cts"].map { "app.config.\($0)" }
  static let prebuildHelp = "run `npx expo prebuild`, and check the `ios` folder that it writes"

  let name: String
  /// False if `platforms` leaves iOS out.
  let isForIOS: Bool
  let app: ProjectApp

  static func describes(_ root: JSONValue) -> Bool {
    guard root["aps"] == nil, root["kind"] == nil else { return false }
    guard let expo = root["expo"]?.object else { return root["slug"] != nil && root["ios"] != nil }
    // A package.json may have an `expo` key too, for the tools' own options.
    return ["name", "slug", "scheme", "ios"].contains(where: expo.has)
  }

  /// Angular, Nuxt and others have a file of this name too.
  static func isExpos(script: SearchableText, path: String) -> Bool {
    let package = FilePaths.resolve("package.json", from: FilePaths.folder(of: path))
    return script.contains(anyOf: ["ExpoConfig", "expo/config", "bundleIdentifier"])
      || SearchableText(path: package, upTo: 1 << 20)?.contains("\"expo\"") == true
  }

  init(_ file: SourceFile, limits: Limits, variables: [String: String]) throws(Diagnostic) {
    self = try JSONNode.reading(file.utf8(), file: file.path, limits: limits) {
      root, _ throws(Diagnostic) in
      guard Self.describes(root.value) else {
        throw Diagnostic(
          .invalidProject, "\(file.path.quoted) is not Expo's app.json",
          at: SourcePlace(file: file.path), help: "name an `.xcodeproj`, or Expo's app.json")
      }
      return Self(root, path: file.path, variables: variables)
    }
  }

  private init(_ root: JSONNode, path: String, variables: [String: String]) {
    let expo = root["expo"] ?? root
    let ios = expo["ios"]
    var plist = Builder(path: path, members: ios?["infoPlist"])
    plist.add("CFBundleIdentifier", from: ios?["bundleIdentifier"])
    plist.add("UIRequiresFullScreen", from: ios?["requireFullScreen"])
    let isForPad = ios?["supportsTablet"]?.value == true || ios?["isTabletOnly"]?.value == true
    plist.add("UIDeviceFamily", isForPad ? [1, 2] : [1], from: expo)
    let schemes = [expo["scheme"], ios?["scheme"]].compactMap { $0 }
    if let first = schemes.first {
      let names = schemes.flatMap { $0.value.array ?? [$0.value] }
      plist.add("CFBundleURLTypes", [["CFBundleURLSchemes": .array(names)]], from: first)
    }
    var entitlements = Builder(path: path, members: ios?["entitlements"])
    entitlements.add(Entitlements.domainsKey, from: ios?["associatedDomains"])

    var variables = variables
    variables["DEVELOPMENT_TEAM"] =
      variables["DEVELOPMENT_TEAM"] ?? ios?["appleTeamId"]?.value.string
    var app = ProjectApp(plist: .success(plist.list), variables: variables)
    app.entitlements = entitlements.entries.isEmpty ? nil : .success(entitlements.list)
    let script = Self.scriptNames.first {
      FileStatus(FilePaths.resolve($0, from: FilePaths.folder(of: path))) != nil
    }
    app.isOverridden = script != nil
    app.findings = [
      Diagnostic(
        .notRead,
        script.map {
          "`\($0)` may replace what this file says, and is not run, so the app is not known"
        }
          ?? "Expo's template and config plugins were not read, so neither was the life cycle",
        severity: .note, at: SourcePlace(file: path), help: Self.prebuildHelp)
    ]
    // A script is given all of app.json, and may read any key of it.
    if script == nil { app.findings += ExpoKeyCheck.findings(in: root) }
    self.app = app
    name = (expo["name"] ?? expo["slug"])?.value.string ?? "App"
    isForIOS = expo["platforms"]?.value.array?.contains("ios") ?? true
  }

  /// A property list whose values each point at their key in app.json.
  private struct Builder {
    /// Finding a key's line takes a pass over the file, so only so many get their own.
    private static let mostPlaced = 100

    private var base: PropertyList
    private(set) var entries: [PlistValue.Entry] = []

    init(path: String, members node: JSONNode?) {
      base = PropertyList(generatedFrom: path)
      for (key, member) in node?.allMembers ?? [] where !member.value.isNull {
        append(key, member.value, from: member)
      }
    }

    var list: PropertyList {
      var list = base
      list.root = PlistValue(.dictionary(entries))
      return list
    }

    /// As in Expo, a key that is written out wins over the setting that stands for it.
    mutating func add(_ key: String, _ value: JSONValue? = nil, from node: JSONNode?) {
      guard let node, !entries.contains(where: { $0.key == key }) else { return }
      append(key, value ?? node.value, from: node)
    }

    private mutating func append(_ key: String, _ value: JSONValue, from node: JSONNode) {
      let place =
        entries.count < Self.mostPlaced ? node.place(atKey: true) : SourcePlace(file: base.path)
      let offset = base.offset(for: .init(name: node.pathText) { place })
      entries.append(.init(key: key, keyOffset: offset, value: PlistValue(json: value, at: offset)))
    }
  }
}
