import Foundation
import SceneCore

extension Diagnostic.Code {
  package static let twoLinkHandlers = Self("two-link-handlers")
  package static let missingSignInScheme = Self("missing-sign-in-scheme")
}

/// What Flutter and Google Sign-In need of an app's Info.plist.
struct FrameworkCheck {
  /// The plugins that Flutter's own notice of the change names.
  private static let linkPlugins = [
    "app_links", "uni_links", "flutter_branch_sdk", "firebase_dynamic_links",
  ]
  private static let flutterKey = "FlutterDeepLinkingEnabled"
  private static let googlePrefix = "com.googleusercontent.apps."

  private let app: FoundApp
  private let plist: InfoPlist
  private let list: PropertyList
  private let scripts: RepositoryScripts
  private var limits: Limits { scripts.limits }
  /// The folder above `ios`, where a Flutter or React Native app lists its dependencies.
  private let packageFolder: String

  static func findings(in app: FoundApp, scripts: RepositoryScripts) -> [Diagnostic] {
    guard let plist = app.shippingBuild.plist, let list = app.shippingBuild.plistFile else {
      return []
    }
    let folder =
      app.target?.folder ?? FilePaths.resolve("..", from: FilePaths.folder(of: list.path))
    let check = FrameworkCheck(
      app: app, plist: plist, list: list, scripts: scripts,
      packageFolder: FilePaths.resolve("..", from: folder))
    return [check.flutter, check.googleSignIn].compactMap { $0 }
  }

  private func packageFile(_ name: String) -> SearchableText? {
    SearchableText(path: FilePaths.resolve(name, from: packageFolder), upTo: limits.fileSize)
  }

  /// The names under `dependencies:` in pubspec.yaml.
  private var flutterDependencies: [String] {
    var section = ""
    return (packageFile("pubspec.yaml")?.lines ?? []).compactMap { line in
      let text = line.cut(at: "#").head
      let name = text.cut(at: ":").head.trimmingCharacters(in: .whitespaces.union(["\"", "'"]))
      guard text.first?.isWhitespace == false else { return section == "dependencies" ? name : nil }
      section = name
      return nil
    }
  }

  private var flutter: Diagnostic? {
    let flag = list.root[Self.flutterKey]
    let written =
      flag?.scalar.map { app.shippingBuild.expand($0.string ?? $0.description) } ?? "true"
    let getsLinks =
      app.shippingBuild.domains?.isEmpty == false
      || plist.urlSchemes.contains { !ForeignSchemes.contains($0.asciiLowercased) }
    guard getsLinks, ["true", "yes", "1"].contains(written.asciiLowercased),
      let plugin = flutterDependencies.first(where: Self.linkPlugins.contains)
    else { return nil }
    return list.diagnostic(
      .twoLinkHandlers,
      "\(flag == nil ? "from Flutter 3.27, " : "")both Flutter and \(plugin.quoted) take each link, "
        + "so one may be handled twice, or open in the browser too", severity: .warning,
      at: flag?.offset ?? list.root.offset, help: "set `\(Self.flutterKey)` to false in this file")
  }

  private var googleSignIn: Diagnostic? {
    let schemes = plist.urlSchemes.map(\.asciiLowercased)
    let key = list.root["GIDClientID"]
    let needed: [String]
    if let id = key?.string.map(app.shippingBuild.expand) {
      guard id.hasSuffix(".apps.googleusercontent.com"), !id.hasUnresolvedVariable else {
        return nil
      }
      needed = [id.pieces(between: ".").reversed().joined(separator: ".").asciiLowercased]
    } else {
      needed = serviceFileSchemes
      guard !needed.isEmpty else { return nil }
    }
    guard !needed.contains(where: { name in schemes.contains { $0.mayName(name) } }),
      // With no key in the plist, code may name another client than Firebase's.
      key != nil
        || !schemes.contains(where: { $0.hasPrefix(Self.googlePrefix) }) && usesGoogleSignIn,
      !scripts.mention(["REVERSED_CLIENT_ID", "CFBundleURLSchemes"], target: app.target)
    else { return nil }
    return list.diagnostic(
      .missingSignInScheme,
      "the app uses Google Sign-In but lacks the URL scheme \(needed[0].quoted), so it crashes "
        + "when someone signs in", severity: .warning, at: key?.offset ?? list.root.offset,
      help: "add that scheme, which is the client id reversed, to `CFBundleURLTypes`")
  }

  /// From Firebase's GoogleService-Info.plist, in the target or beside its Info.plist.
  private var serviceFileSchemes: [String] {
    let beside = FilePaths.resolve(
      "GoogleService-Info.plist", from: FilePaths.folder(of: list.path))
    return ((app.target?.resources() ?? []) + [beside]).compactMap { path in
      guard path.fileName.hasPrefix("GoogleService-Info"), FileStatus(path)?.isRegularFile == true,
        let file = try? PropertyList(path: path, limits: limits),
        let scheme = file.root["REVERSED_CLIENT_ID"]?.string, scheme.hasPrefix(Self.googlePrefix)
      else { return nil }
      return scheme.asciiLowercased
    }
  }

  private var usesGoogleSignIn: Bool {
    flutterDependencies.contains("google_sign_in")
      || packageFile("package.json")?.contains("\"@react-native-google-signin/google-signin\"")
        == true
      || app.code.mentions(["GIDSignIn"])
  }
}
