import SceneCore

extension Diagnostic.Code {
  package static let noSceneLifeCycle = Self("no-scene-life-cycle")
  package static let noSceneDelegate = Self("no-scene-delegate")
  package static let missingSceneClass = Self("missing-scene-class")
}

/// What an app's sources do that its plist need not say. All false if none were read.
package struct SceneCode: Sendable, Equatable {
  /// A type conforms to SwiftUI's `App`.
  package var isSwiftUI = false
  /// The app delegate has `configurationForConnecting`.
  package var configuresScenes = false
  /// The code sets `delegateClass`, in place of the plist's.
  package var setsDelegateClass = false
  package var hasAppDelegate = false
  /// The app delegate's superclass, if it cannot be seen and so may configure scenes.
  package var unseenAppDelegate: String?
  /// The plist is being read for a policy, so the app is meant to have scenes.
  package var isModelled = false

  package init() {}

  package var suppliesScenes: Bool { isSwiftUI || configuresScenes }
}

/// Whether an app has moved to scenes, and names the classes that they need.
enum LifeCycleCheck {
  private static let windowRole = "UIWindowSceneSessionRoleApplication"
  private static let delegateKey = "UISceneDelegateClassName"
  private static let delegate = "$(PRODUCT_MODULE_NAME).SceneDelegate"
  private static let sceneClasses = [
    "CPTemplateApplicationSceneSessionRoleApplication": "CPTemplateApplicationScene",
    "CPTemplateApplicationDashboardSceneSessionRoleApplication":
      "CPTemplateApplicationDashboardScene",
    "CPTemplateApplicationInstrumentClusterSceneSessionRoleApplication":
      "CPTemplateApplicationInstrumentClusterScene",
  ]
  private static let addConfiguration =
    "a `\(windowRole)` configuration whose `\(delegateKey)` is `\(delegate)`, and make the window "
    + "and take links in that class"

  static func check(_ reader: inout PlistReader, product: PlistProduct, code: () -> SceneCode) {
    let root = reader.root
    let hasStoryboard = reader.setting("UIMainStoryboardFile") != nil
    guard let manifest = reader.setting("UIApplicationSceneManifest") else {
      // Without these keys the file may be only a part, to which Xcode adds a manifest.
      let isWritten = product == .app && root["CFBundleExecutable"] != nil
      let isWhole =
        reader.list.isResolved || hasStoryboard
        || isWritten && (root["UILaunchStoryboardName"] != nil || code().isModelled)
      guard product != .unknown, isWhole || code().hasAppDelegate, !code().suppliesScenes else {
        return
      }
      let unseen = code().unseenAppDelegate
      return reader.report(
        .noSceneLifeCycle,
        "the app has no scene life cycle: unless \(unseen?.quoted ?? "code") supplies a "
          + "configuration, it has one window, and does not launch when built with the iOS 27 SDK",
        severity: unseen == nil ? .warning : .note,
        at: PlistNode(value: root.value, keyOffset: root.value.offset),
        help: "add `UIApplicationSceneManifest` with \(addConfiguration) (TN3187)")
    }
    let roles = manifest["UISceneConfigurations"]
    // A value of the wrong type has its own finding.
    guard manifest.value.entries != nil, roles == nil || roles?.value.entries != nil else { return }
    for role in roles?.members ?? [] where role.key.contains("SceneSessionRole") {
      for entry in role.elements where entry.value.entries != nil {
        checkDelegate(of: entry, role: role.key, &reader, code: code)
        checkClass(of: entry, role: role.key, &reader, code: code)
      }
    }
    guard roles?[windowRole].map({ $0.value.elements?.isEmpty == true }) ?? true else { return }
    // An empty manifest alone is what every SwiftUI app has.
    guard hasStoryboard || code().hasAppDelegate, !code().suppliesScenes else { return }
    let setting = reader.origin(of: roles ?? manifest).flatMap {
      $0.hasSuffix("_Generation") ? "set \($0.quoted) to NO, " : nil
    }
    let outcome =
      roles?.members.contains { !$0.elements.isEmpty } == true
      ? "the app shows a black screen" : "the app is reported to stop at launch with the iOS 27 SDK"
    reader.report(
      .noSceneDelegate,
      "the manifest has no configuration for a window, so no scene delegate is named and \(outcome)",
      severity: code().unseenAppDelegate == nil ? .warning : .note, at: roles ?? manifest,
      help: "\(setting ?? "")add to `UISceneConfigurations` \(addConfiguration)")
  }

  private static func checkDelegate(
    of entry: PlistNode, role: String, _ reader: inout PlistReader, code: () -> SceneCode
  ) {
    guard let node = entry[delegateKey] else {
      // SwiftUI serves windows and its own spaces, but not CarPlay.
      let needsOne = role == windowRole || sceneClasses[role] != nil
      guard needsOne, !code().configuresScenes, !(role == windowRole && code().isSwiftUI) else {
        return
      }
      return reader.report(
        .noSceneDelegate, "\(entry.name) names no delegate, so its scene shows a black screen",
        at: entry, help: "add `\(delegateKey)` with the class's name, such as `\(delegate)`")
    }
    guard node.value.string != nil, let name = reader.string(node), !canBeClass(name),
      !code().setsDelegateClass, !(role == windowRole && code().isSwiftUI && name.isEmpty)
    else { return }
    let words = name.split(separator: ".").filter { $0 != "swift" }
    let last = words.last.map(String.init).flatMap { canBeClass($0) ? $0 : nil }
    reader.report(
      .noSceneDelegate,
      "\(name.quoted) at \(node.name) cannot be a class's name, so its scene shows a black screen",
      at: node, atKey: false,
      help: "write \("$(PRODUCT_MODULE_NAME).\(last ?? "SceneDelegate")".quoted), or for an "
        + "Objective-C class its name alone")
  }

  /// `Class` or `Module.Class`.
  static func canBeClass(_ name: String) -> Bool {
    var rest = Array(name.utf8)[...]
    var plain: [UInt8] = []
    while let byte = rest.first {
      let isVariable = rest.starts(with: "$(".utf8) || rest.starts(with: "${".utf8)
      let end = isVariable ? BuildSettings.closer(in: rest) : nil
      if isVariable, end == nil { return false }
      plain.append(end == nil ? byte : UInt8(ascii: "X"))
      rest = rest[((end ?? rest.startIndex) + 1)...]
    }
    let parts = plain.split(separator: UInt8(ascii: "."), omittingEmptySubsequences: false)
    return !name.hasSuffix(".swift") && !name.hasPrefix("PRODUCT_") && !name.hasInvisibles
      && parts.allSatisfy { part in
        part.first?.isASCIIDigit == false && part.allSatisfy { $0.isIdentifierByte || $0 >= 0x80 }
      }
  }

  private static func checkClass(
    of entry: PlistNode, role: String, _ reader: inout PlistReader, code: () -> SceneCode
  ) {
    guard let needed = role == windowRole ? "UIWindowScene" : sceneClasses[role] else { return }
    let node = entry["UISceneClassName"]
    let given = node?.value.string ?? "UIWindowScene"
    // Any other name may be a subclass.
    guard given != needed, given == "UIWindowScene" || sceneClasses.values.contains(given),
      !code().configuresScenes
    else { return }
    reader.report(
      .missingSceneClass, "\(entry.name) would be a \(given.quoted), which its role cannot use",
      at: node ?? entry, help: "set its `UISceneClassName` to `\(needed)`")
  }
}
