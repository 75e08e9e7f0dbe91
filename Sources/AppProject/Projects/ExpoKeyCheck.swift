import SceneCore

/// Finds keys of Expo's app.json that `expo prebuild` passes over.
enum ExpoKeyCheck {
  private static let iosKeys = [
    "bundleIdentifier", "associatedDomains", "infoPlist", "entitlements",
  ]
  private static let plistPrefixes = ["CFBundle", "NS", "UI", "LS", "UT", "ITS"]

  static func findings(in root: JSONNode) -> [Diagnostic] {
    let expo = root["expo"] ?? root
    let ios = expo["ios"]
    let top = root["expo"] == nil ? "" : "expo."
    var findings = Findings()
    /// `home` gives the key path that a key belongs in, or nil if the key may stay in `holder`.
    func report(_ holder: JSONNode?, home: (String) -> String?) {
      for (key, node) in holder?.allMembers ?? [] {
        guard let place = home(key) else { continue }
        findings.add(
          .misplacedKey, "Expo ignores \(node.pathText.quoted)", at: node, atKey: true,
          help: "move it into `\(place)`"
            + (key == "CFBundleURLTypes" ? ", and list the app's `scheme` in it too" : ""))
      }
    }
    func applesHome(_ key: String) -> String? {
      if key.hasPrefix("com.apple.") { return top + "ios.entitlements" }
      return plistPrefixes.contains(where: key.hasPrefix) ? top + "ios.infoPlist" : nil
    }
    report(ios, home: applesHome)
    report(expo) { iosKeys.contains($0) ? top + "ios" : applesHome($0) }
    report(ios?["infoPlist"]) { iosKeys.contains($0) ? top + "ios" : nil }
    if root["expo"] != nil { report(root) { ["ios", "scheme"].contains($0) ? "expo" : nil } }

    if let types = ios?["infoPlist"]?["CFBundleURLTypes"]?.value.array {
      let listed = types.flatMap { $0["CFBundleURLSchemes"]?.array ?? [] }
      for node in [expo["scheme"], ios?["scheme"]].compactMap({ $0 }) {
        let lost = (node.value.array ?? [node.value]).filter { !listed.contains($0) }
        guard let name = lost.first?.string else { continue }
        findings.add(
          .ignoredSetting,
          "`ios.infoPlist.CFBundleURLTypes` replaces `scheme`, so the app does not get \(name.quoted)",
          at: node, help: "add it to `CFBundleURLSchemes` there")
      }
    }
    return findings.all
  }
}
