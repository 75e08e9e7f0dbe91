import SceneCore

/// Loads a policy, written in Lua, bundled or exported as JSON, for every place that takes one.
package struct PolicyLoader {
  package var limits: Limits
  /// Values for `$(NAME)` in the app's files. They win over the policy's own `variables`.
  package var definitions: [String: String] = [:]
  /// Whether to count the lines that run, for ``SceneCore/Policy/lineHits``.
  package var recordsCoverage = false
  /// Takes each line of `print`, in place of standard error.
  package var printSink: ((String) -> Void)?
  /// Told the path of each module and app file before it is read, even if the load then fails.
  package var willRead: (_ path: String) -> Void = { _ in }
  /// Reads the project, plist and association files that a policy names. An app has none.
  package var appFiles: (any AppFileReading)?
  /// Given the Lua state before the policy runs in it.
  package var prepare: (LuaState) -> Void = { _ in }

  package init(limits: Limits = Limits()) { self.limits = limits }

  package func load(path: String) throws(Diagnostic) -> Policy {
    try load(SourceFile(path: path, limits: limits))
  }

  /// The name settles the form where it can. Otherwise an export starts with `{`, as Lua cannot.
  package func load(_ file: SourceFile) throws(Diagnostic) -> Policy {
    let isExport =
      switch file.path.fileExtension.asciiLowercased {
      case "json": true
      case "lua": false
      default: try file.utf8().first { !$0.isJSONSpace } == UInt8(ascii: "{")
      }
    return isExport ? try load(export: file) : try load(lua: file)
  }

  package func load(export file: SourceFile) throws(Diagnostic) -> Policy {
    let text = try file.utf8()
    do {
      return try Policy(exported: text, file: file.path, limits: limits)
    } catch  where PolicyBundle.describes(text) {
      // Asked only now, so that an export is parsed once.
      return try load(PolicyBundle(text, file: file.path, limits: limits), file: file.path)
    }
  }

  func load(_ bundle: PolicyBundle, file: String?) throws(Diagnostic) -> Policy {
    var policy = try run(bundle.sources.main, path: bundle.sources.name, from: .bundle(bundle))
    // Specs and exports of cases know a policy by the file that they loaded.
    policy.file = file ?? policy.file
    return policy
  }

  func load(lua file: SourceFile) throws(Diagnostic) -> Policy {
    let folder = PolicyFolder(holding: file.path, limits: limits, willRead: willRead)
    return try run(
      file.utf8(), path: file.path,
      from: .folder(folder, definitions: definitions, appFiles: appFiles))
  }

  /// Runs the file in a sandbox of its own, and gathers what it declares.
  private func run(_ source: [UInt8], path: String, from origin: LuaOrigin) throws(Diagnostic)
    -> Policy
  {
    let runtime = LuaRuntime(source: source, limits: limits)
    let lua = runtime.lua
    let declarations = Declarations(runtime: runtime, origin: origin)
    var sources = PolicyBundle.Sources(name: path.fileName, main: source)
    if let printSink { lua.printSink = printSink }
    lua.recordsCoverage = recordsCoverage
    // A bundle was checked when it was made, and one that has shipped must go on loading.
    var undefinedNames: UndefinedNames?
    if case .folder = origin { undefinedNames = UndefinedNames(in: lua) }
    undefinedNames?.add(source, path: path)
    lua.enableRequire { name throws(Diagnostic) in
      let module = try origin.module(named: name)
      undefinedNames?.add(module.source, path: module.path)
      if !sources.modules.contains(where: { $0.name.hasSameBytes(as: name) }) {
        sources.modules.append((name, module.source))
      }
      return module
    }
    prepare(lua)
    lua.beginUnit()
    do {
      try lua.load(runtime.source, path: path)
      try lua.call(arguments: 0, results: 0)
    } catch {
      throw error.placed(at: SourcePlace(file: path))
    }
    undefinedNames?.allow(in: lua)
    try declarations.checkFinished()

    let app = declarations.app ?? App()
    var policy = try Policy(
      app: app, configurations: SceneDeclaration.configurations(declarations.scenes, in: app),
      rules: declarations.rules, screens: declarations.screens,
      runtime: runtime.hasFunctions || recordsCoverage ? runtime : nil,
      file: path, limits: limits)
    try policy.checkTypes()
    policy.sources = sources
    runtime.moduleSources = sources.modules.map(\.source)
    policy.warnings = app.withoutAllowed(
      declarations.warnings + policy.conditionWarnings + (appFiles?.warnings(about: policy) ?? []))
    do {
      try runtime.endLoading(in: policy.environment)
    } catch {
      throw error.placed(at: SourcePlace(file: path))
    }
    return policy
  }
}

extension Policy {
  /// How often each line of each file has run, if the loader recorded coverage.
  package var lineHits: [String: [Int: Int]] { (runtime as? LuaRuntime)?.lineHits ?? [:] }

  fileprivate var conditionWarnings: [Diagnostic] {
    var warnings: [Diagnostic] = []
    func add(_ condition: Condition?, at place: SourcePlace) {
      for warning in condition?.warnings ?? [] { warnings.append(warning.placed(at: place)) }
    }
    for scene in configurations {
      add(scene.can.constant, at: scene.place)
      add(scene.prefers.constant, at: scene.place)
      add(scene.opensFor, at: scene.place)
    }
    for rule in rules where rule.when != nil { add(rule.when, at: rule.place) }
    for screen in screens.all { add(screen.requires, at: screen.place) }
    for scene in configurations {
      func addTypeWarnings(of condition: Condition?) {
        let found = condition?.typeWarnings(defaults: scene.userInfo, in: environment) ?? []
        warnings += found.map { $0.placed(at: scene.place) }
      }
      addTypeWarnings(of: scene.can.constant)
      addTypeWarnings(of: scene.prefers.constant)
    }
    return warnings
  }
}
