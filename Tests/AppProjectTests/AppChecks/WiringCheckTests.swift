import PolicyHost
import TestSupport
import Testing
import ToolSupport

struct WiringCheckTests {
  private typealias App = AppFixture

  private static let takesLinks = ".onOpenURL { show($0) }"
  private static let google = "'GIDClientID': '1-a.apps.googleusercontent.com'"
  private static let service = "{'REVERSED_CLIENT_ID': 'com.googleusercontent.apps.1-a'}"
  private static let carPlay =
    "'UIApplicationSceneManifest': {'UISceneConfigurations': {"
    + "'CPTemplateApplicationSceneSessionRoleApplication': [{'UISceneDelegateClassName': 'Kit.Car', "
    + "'UISceneClassName': 'CPTemplateApplicationScene'}]}}"

  private static func schemes(_ names: String) -> String {
    "'CFBundleURLTypes': [{'CFBundleURLSchemes': [\(names)]}]"
  }

  private static func linked(
    _ keys: String = "", domains: String = "", _ others: [String: String] = [:]
  ) -> App {
    App.swiftUI(keys, domains: domains, body: takesLinks).with { $0.others.merge(others) { $1 } }
  }

  private static func naming(_ name: String, source: String? = nil) -> App {
    App().with {
      $0.delegateName = name
      if let source { $0.sources["SceneDelegate.swift"] = source }
    }
  }

  private static let classes: [(App, String)] = [
    (App(), ""), (naming("Notes.SceneDelegate"), ""), (naming("KitSceneDelegate"), ""),
    (naming("Kit.Delegate"), ""), (naming("Notes.Main", source: "class Main: Base {}"), ""),
    (naming("Main", source: "@objc(Main) final class SceneDelegate: UIResponder {}"), ""),
    (naming("SceneDelegate"), "scene-delegate-not-found"),
    (naming("Old.SceneDelegate"), "scene-delegate-not-found"),
    (naming("Notes.Window"), "scene-delegate-not-found"),
    (
      naming("Notes.SceneDelegate", source: "// class SceneDelegate {}"), "scene-delegate-not-found"
    ),
  ]

  private static let files: [(App, String)] = [
    (App("'UIMainStoryboardFile': 'Main'"), "missing-storyboard"),
    (
      App("'UIMainStoryboardFile': 'Main'").with {
        $0.others["Notes/Base.lproj/Main.storyboard"] = ""
      }, ""
    ),
    (
      App("'UIMainStoryboardFile': 'Main'").with {
        $0.others["Old/Main.storyboard"] = ""
        $0.target.extra = "fileSystemSynchronizedGroups = ();"
      }, "missing-storyboard"
    ),
    (
      App("'UIMainStoryboardFile': 'Main'").with { $0.others["Notes/Main.xib"] = "" },
      "missing-storyboard"
    ),
    (App("'UIMainStoryboardFile': '$(NAME)'"), ""), (App("'UILaunchStoryboardName': 'Launch'"), ""),
    (linked(carPlay), "carplay-not-entitled"),
    (linked(carPlay, ["ci.yml": "add com.apple.developer.carplay-audio"]), ""),
    (linked(schemes("'HTTPS'")), "web-scheme"),
    (
      linked(
        schemes("'http'"), domains: "a",
        ["Notes/Notes.entitlements": "{'com.apple.developer.web-browser': true}"]),
      ""
    ),
    (linked(domains: "'applinks:a.app.goo.gl'"), "dead-link-service"),
    (linked(domains: "'applinks:mypage.link'"), ""),
    (
      linked("", ["Notes/Notes.entitlements": App.entitlements("'applinks:a.com'")]),
      "unused-app-file"
    ),
    (linked("", ["Notes/Old.plist": "{\(App.scheme)}"]), "(unused-app-file)"),
    (linked(App.scheme, ["Notes/Old.plist": "{\(App.scheme)}"]), ""),
    (linked(App.scheme).with { $0.target.settings = "" }, "(not-read) unused-app-file"),
    (linked("", ["Other/Info.plist": "{\(App.scheme)}"]), ""),
    (
      linked("", ["Notes/Mac.entitlements": App.entitlements("'applinks:a.com'")]).with {
        $0.target.settings += "\"CODE_SIGN_ENTITLEMENTS[sdk=macosx*]\" = Notes/Mac.entitlements;"
      }, ""
    ),
  ]

  private static func debugging(_ settings: String, _ app: App) -> App {
    app.with { $0.target.debugSettings = settings }
  }

  private static func debugDomains(_ domains: String, release: String) -> App {
    debugging(
      "CODE_SIGN_ENTITLEMENTS = D.entitlements;",
      linked(domains: release, ["D.entitlements": App.entitlements(domains)]))
  }

  private static let configurations: [(App, String)] = [
    (debugDomains("'applinks:a.com?mode=developer'", release: ""), "only-in-debug"),
    (
      debugDomains("'applinks:a.dev', 'applinks:b.com'", release: "'applinks:b.com'"),
      "only-in-debug"
    ),
    (debugDomains("'applinks:a.com'", release: "'webcredentials:a.com'"), "only-in-debug"),
    (debugDomains("'applinks:staging.a.com', 'applinks:a.com'", release: "'applinks:a.com'"), ""),
    (debugDomains("'applinks:b.com'", release: "'applinks:a.com'"), ""),
    (debugging("NAME = notes;", linked(schemes("'$(NAME)'"))), "only-in-debug"),
    (debugging("END = 2;", linked(schemes("'notes$(END)'"))), ""),
    (debugging("PRODUCT_BUNDLE_IDENTIFIER = a.b;", linked(App.scheme)), "(shared-scheme)"),
  ]

  private static let frameworks: [(App, String)] = [
    (linked(google), "missing-sign-in-scheme"),
    (linked("\(google), \(schemes("'com.googleusercontent.apps.2-b'"))"), "missing-sign-in-scheme"),
    (linked("\(google), \(schemes("'com.googleusercontent.apps.1-A'"))"), ""),
    (linked("\(google), \(schemes("'$(CLIENT)'"))"), ""),
    (linked("", ["Notes/GoogleService-Info.plist": service]), ""),
    (
      linked("", ["Notes/GoogleService-Info.plist": service]).with {
        $0.sources["B.swift"] = "let a = GIDSignIn.sharedInstance"
      }, "missing-sign-in-scheme"
    ),
  ]

  @Test(arguments: classes + files + configurations + frameworks)
  func finds(app: AppFixture, expected: String) throws {
    #expect(try app.findings() == expected)
  }

  @Test(arguments: ["Debug", "Release"])
  func aDevelopmentDomainIsAFaultInTheBuildThatShips(defaultName: String) throws {
    func codes(debug: String, release: String) throws -> String {
      let files = Self.debugDomains(
        "'applinks:a.com\(debug)'", release: "'applinks:a.com\(release)'"
      )
      .files.mapValues {
        $0.replacing("ConfigurationName = Release", with: "ConfigurationName = \(defaultName)")
      }
      return try TemporaryFolder(repository: files).codes()
    }
    #expect(try codes(debug: "", release: "?mode=developer").contains("development-only-domain"))
    #expect(try !codes(debug: "?mode=developer", release: "").contains("development-only-domain"))
  }

  @Test(arguments: [
    ("{}", "", "no-launch-screen"), ("{'UILaunchStoryboardName': ''}", "", "no-launch-screen"),
    ("{'UILaunchScreens': {}}", "", ""),
    ("{'UILaunchStoryboardName': 'Launch'}", "", "missing-storyboard"),
    ("{}", "INFOPLIST_KEY_UILaunchScreen_Generation = YES;", "no-launch-screen"),
    ("{}", "INFOPLIST_KEY_UILaunchScreen_Generation = YES; GENERATE_INFOPLIST_FILE = YES;", ""),
    ("{'NSMainStoryboardFile': 'Main', 'LSMinimumSystemVersion': '11'}", "", "(no-app)"),
  ])
  func needsALaunchScreen(plist: String, settings: String, expected: String) throws {
    let app = App.swiftUI().with {
      $0.others["Notes/Info.plist"] = plist
      $0.target.settings += settings
    }
    #expect(try app.findings() == expected)
  }

  @Test(arguments: [
    ("dependencies:\n  app_links: ^7.0.0", "", "two-link-handlers"),
    (
      "dependencies:\r\n  # Links\r\n\r\n  'uni_links':\r\n", ", 'FlutterDeepLinkingEnabled': true",
      "two-link-handlers"
    ),
    ("dependencies:\n  app_links: any", ", 'FlutterDeepLinkingEnabled': false", ""),
    ("dependencies:\n  # app_links: any\ndev_dependencies:\n  uni_links: any", "", ""),
  ])
  func flutterAndAPluginMustNotBothTakeLinks(pubspec: String, keys: String, expected: String) throws
  {
    var files = ["pubspec.yaml": pubspec]
    for (name, text) in Self.linked(App.scheme + keys).files { files["ios/\(name)"] = text }
    #expect(try TemporaryFolder(repository: files).codes() == expected)
  }

  @Test(arguments: [
    ("a.b", "notes", "shared-scheme"), ("com.example.notes", "notes", ""), ("a.b", "mailto", ""),
    ("a.b", "msal3c62ac97-29eb", ""),
  ])
  func twoAppsMustNotShareAScheme(id: String, scheme: String, expected: String) throws {
    let app = Self.linked(Self.schemes("'\(scheme)'"))
    var files = app.files
    for (name, text) in app.files {
      files["Two/\(name)"] = text.replacing("com.example.notes", with: id)
    }
    #expect(try TemporaryFolder(repository: files).codes() == expected)
  }

  @Test(arguments: [
    ("Notes/Main.storyboard", "missing-storyboard"),
    ("Notes/Base.lproj/Main.storyboard", "missing-storyboard"), ("Kit/UI/Main.storyboard", ""),
  ])
  func aSubmoduleThatIsAbsentMayHaveAListedStoryboard(path: String, expected: String) throws {
    let phase = """
      R = { isa = PBXResourcesBuildPhase; files = (RB); }; RB = { fileRef = RF; };
      RF = { path = \(path); sourceTree = SOURCE_ROOT; };
      """
    let files = App("'UIMainStoryboardFile': 'Main'").files.mapValues {
      $0.replacing("(T0S)", with: "(T0S, R)").replacing("objects = {", with: "objects = {" + phase)
    }
    #expect(try TemporaryFolder(repository: files).codes() == expected)
  }

  @Test(arguments: [
    (#""scheme": "https""#, "(not-read) web-scheme"), (#""scheme": "notes""#, "(not-read)"),
    (
      #""scheme": "https", "ios": {"entitlements": {"com.apple.developer.web-browser": true}}"#,
      "(not-read)"
    ),
  ])
  func anExpoAppGetsNoWebLinkByAScheme(keys: String, expected: String) throws {
    #expect(try TemporaryFolder(["app.json": #"{"expo": {\#(keys)}}"#]).codes() == expected)
  }

  @Test func aProjectsPathsMayDifferInCaseAsOnAMac() throws {
    var files = App(App.scheme, scene: App.takesURLs).with { $0.target.xcconfig = "a/B.xcconfig" }
      .files.mapValues {
        $0.replacing("path = \"Notes\"", with: "path = NOTES")
          .replacing("Notes/Info.plist", with: "notes/info.plist")
      }
    files["A/b.xcconfig"] = ""
    #expect(try TemporaryFolder(repository: files).codes() == "cold-event-not-read")
  }

  @Test func aBrandThatIsNotForTheCarMayShareThePlistOfOneThatIs() throws {
    var car = ProjectFixture.Target("Car", settings: ProjectFixture.usual + App.entitled)
    car.settings += "PRODUCT_BUNDLE_IDENTIFIER = a.b;"
    let folder = try ProjectFixture(.init(settings: ProjectFixture.usual), car).folder([
      "Notes/Info.plist": "{\(Self.carPlay)}",
      "Notes/Notes.entitlements": "{'com.apple.developer.carplay-audio': true}",
    ])
    #expect(folder.survey().apps.count == 2 && folder.faults() == "")
  }

  @Test func aPlistLeftBesideSharedSourcesIsNoApp() throws {
    var files = App.swiftUI().files
    files["Notes/Old.plist"] = "{'UIMainStoryboardFile': 'Main'}"
    files["Apps/Notes.xcodeproj/project.pbxproj"] =
      files.removeValue(forKey: "Notes.xcodeproj/project.pbxproj")?
      .replacing("path = \"Notes\"", with: "path = \"../Notes\"")
    files["Apps/Notes/Info.plist"] = files.removeValue(forKey: "Notes/Info.plist")
    let folder = try TemporaryFolder(repository: files)
    #expect(folder.survey().apps.count == 1 && folder.codes() == "")
  }
}
