import SceneCore

/// The source code of one app, read when it is first asked about.
final class AppCode {
  /// The frameworks and packages beside an app, which may hold its delegates.
  struct Libraries {
    var paths: [String] = []
    var modules: Set<String> = []
  }

  typealias TypeInFile = (type: SourceOutline.TypePart, file: SourceOutline)

  /// Folders that hold a plist beside its sources' folder, rather than among them.
  private static let supportFolders = [
    "support", "resource", "config", "plist", "info", "derived", "assets",
  ]

  let library: SourceLibrary
  private let findPaths: () -> [String]
  private let findLibraries: () -> Libraries
  private(set) lazy var paths = findPaths()
  private(set) lazy var libraries = findLibraries()
  private lazy var ownFiles = library.files(at: paths)
  private lazy var sharedFiles = library.files(at: libraries.paths)
  /// The outlines of the files that speak of scenes or links.
  private(set) lazy var own = ownFiles.flatMap(\.outlines)
  private(set) lazy var shared = sharedFiles.flatMap(\.outlines)
  private var searches: [[String]: [SourceOutline]] = [:]

  init(
    library: SourceLibrary, paths: @escaping () -> [String],
    libraries: @escaping () -> Libraries = { Libraries() }
  ) {
    self.library = library
    findPaths = paths
    findLibraries = libraries
  }

  /// For an app whose sources are not known.
  convenience init() { self.init(library: SourceLibrary(limits: Limits())) { [] } }

  /// For a plist that no project names: the sources in its folder and a little below.
  ///
  /// - Parameter root: The folder of the XcodeGen or Tuist project that it is in, if any.
  convenience init(nearPlist path: String, root: String? = nil, library: SourceLibrary) {
    func paths(in folder: String, depth: Int) -> [String] {
      SourceLibrary.paths(in: folder.isEmpty ? "." : folder, depth: depth)
    }
    func holdsApp(_ paths: [String]) -> Bool {
      SceneCode(library.files(at: paths).flatMap(\.outlines)) != SceneCode()
    }
    self.init(library: library) {
      guard path != "-" else { return [] }
      var folder = FilePaths.folder(of: path)
      for _ in 0..<3 {
        let near = paths(in: folder, depth: 3)
        if holdsApp(near) { return near }
        guard Self.supportFolders.contains(where: folder.fileName.asciiLowercased.contains) else {
          break
        }
        folder = FilePaths.folder(of: folder)
      }
      return root.map { paths(in: $0, depth: 16) } ?? []
    }
  }

  /// The outlines of the app's own files, and then those of its libraries.
  var outlines: [SourceOutline] { own + shared }

  /// The files that have its `@main` type or its app delegate.
  var entryPoints: [String] { own.types { $0.isMain || $0.isAppDelegate }.map(\.file.path) }

  /// Whether a file that the target compiles is absent, as before a script or a submodule brings it.
  var hasGaps: Bool { ownFiles.contains { !$0.isReadable } }

  var imports: Set<String> { Set((ownFiles + sharedFiles).lazy.flatMap(\.imports)) }

  /// Whether it imports a module that is neither Apple's nor in the repository.
  var usesSDK: Bool { !imports.subtracting(AppleModules.names).isSubset(of: libraries.modules) }

  /// Whether one of the files that speak of scenes or links has one of `names`.
  func outlinesMention(_ names: [String]) -> Bool {
    own.contains { $0.mentions(names) } || shared.contains { $0.mentions(names) }
  }

  /// Whether any of the code has one of `names`. This is slow, so ask it last.
  func mentions(_ names: [String]) -> Bool { outlinesMention(names) || !search(names).isEmpty }

  private func search(_ names: [String]) -> [SourceOutline] {
    let found = searches[names] ?? library.outlines(mentioning: names, in: paths + libraries.paths)
    searches[names] = found
    return found
  }

  /// The types that pass `test`: the app's own, or if it has none, its libraries'.
  func types(where test: (SourceOutline.TypePart) -> Bool) -> [TypeInFile] {
    let found = own.types(where: test)
    return found.isEmpty ? shared.types(where: test) : found
  }

  /// The declaration and the extensions of a type.
  ///
  /// - Parameter searching: Whether to look in files that say nothing of scenes too.
  func parts(of name: String, searching: Bool = true) -> [TypeInFile] {
    func isWanted(_ type: SourceOutline.TypePart) -> Bool {
      type.name == name || type.runtimeName == name
    }
    var parts = own.types(where: isWanted)
    guard searching else { return parts }
    if !parts.contains(where: \.type.isDeclaration) { parts += shared.types(where: isWanted) }
    // Every file with such a name in it has been outlined.
    if parts.contains(where: \.type.isDeclaration) || name.contains("SceneDelegate") {
      return parts
    }
    return search([name]).types(where: isWanted)
  }

  /// What the sources do that the app's plist need not say.
  lazy var scenes: SceneCode = {
    var scenes = SceneCode(own)
    guard !scenes.configuresScenes else { return scenes }
    let configuring = ["application(_:configurationFor", "application:configurationFor"]
    if scenes.isSwiftUI, appDelegate.method(configuring) == nil { return scenes }
    let others = SceneCode(shared)
    scenes.configuresScenes = others.configuresScenes
    scenes.setsDelegateClass = others.setsDelegateClass
    scenes.isSwiftUI = scenes.isSwiftUI || others.isSwiftUI && !scenes.hasAppDelegate
    scenes.unseenAppDelegate = appDelegate.unseenClasses.first {
      !SceneCode.appDelegatesWithoutScenes.contains($0)
    }
    return scenes
  }()

  lazy var appDelegate: DelegateClasses = {
    var found = types(where: \.isAppDelegate).map(\.type)
    // A library's app delegate is a SwiftUI app's only if its adaptor names it.
    if SceneCode(own).isSwiftUI {
      found.removeAll { type in !own.contains { $0.mentions([type.name]) } }
    }
    let main = found.filter(\.isMain)
    return DelegateClasses(named: (main.isEmpty ? found : main).map(\.name), in: self)
  }()
}

extension [SourceOutline] {
  func types(where test: (SourceOutline.TypePart) -> Bool) -> [AppCode.TypeInFile] {
    flatMap { file in file.types.filter(test).map { ($0, file) } }
  }
}

extension SourceOutline.TypePart {
  var isAppDelegate: Bool {
    parents.contains("UIApplicationDelegate")
      || isClass && (name == "AppDelegate" || isMain) && !parents.contains("NSApplicationDelegate")
        && !parents.contains("App")
  }
}

extension SceneCode {
  /// Frameworks' app delegates that leave the scene manifest to the app.
  static let appDelegatesWithoutScenes = [
    "FlutterAppDelegate", "RCTAppDelegate", "ExpoAppDelegate", "EXAppDelegateWrapper",
    "CDVAppDelegate", "RCTDefaultReactNativeFactoryDelegate",
  ]

  init(_ files: [SourceOutline]) {
    self.init()
    for file in files {
      let configures = file.types.contains { type in
        type.methods.contains { $0.selector.contains("configurationForConnecting") }
      }
      if configures { configuresScenes = true }
      if file.mentions(["delegateClass", "setDelegateClass"]) { setsDelegateClass = true }
      if file.isSwift, file.types.contains(where: { $0.parents.contains("App") }) {
        isSwiftUI = true
      }
      if file.types.contains(where: \.isAppDelegate) || file.mentions(["UIApplicationMain"]) {
        hasAppDelegate = true
      }
    }
    setsDelegateClass = setsDelegateClass && configuresScenes
  }
}
