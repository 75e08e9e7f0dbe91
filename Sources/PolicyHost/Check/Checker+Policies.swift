import AppProject
import LuaPolicy
import SceneCore

extension Checker {
  /// A checker that loads policies with `loader`, and has its limits and definitions.
  package init(loader: PolicyLoader) {
    self.init(
      limits: loader.limits, definitions: loader.definitions, policies: Policies(loader: loader))
  }
}

private struct Policies: PolicyChecking {
  let loader: PolicyLoader

  func findings(inLua file: SourceFile) throws(Diagnostic) -> [Diagnostic] {
    try PolicyCheck.findings(in: file, loader: loader)
  }

  func findings(inExport file: SourceFile) throws(Diagnostic) -> [Diagnostic] {
    PolicyCheck.conditionFindings(in: try loader.load(export: file))
  }

  /// A spec or a scenario, or a file that declares a scene, itself or through its modules.
  func isOurs(_ text: SearchableText, path: String) -> Bool {
    guard text.contains(anyOf: ["scene", "policy", "require"]) || path.hasSuffix("_spec.lua") else {
      return false
    }
    let main = LuaSourceCheck(path: path, source: Array(text.bytes))
    if main.calls("scene") || main.calls("policy") { return true }
    if path.hasSuffix("_spec.lua"), main.calls("it") { return true }
    // Only a file with some part of a policy is worth following far.
    let limit = main.calls("rule") || main.calls("app") ? Int.max : 8
    return main.withModules(in: PolicyFolder(holding: path, limits: loader.limits), limit: limit)
      .contains { $0.calls("scene") }
  }
}

extension PolicyLoader {
  /// Whether the file is Lua that declares a scene, rather than a module, a spec or a scenario.
  package func isPolicy(path: String) -> Bool {
    guard path.fileExtension == "lua", !path.hasSuffix("_spec.lua"),
      let text = SearchableText(path: path, upTo: limits.fileSize)
    else { return false }
    return Policies(loader: self).isOurs(text, path: path)
      && !LuaSourceCheck(path: path, source: Array(text.bytes)).calls("policy")
  }
}
