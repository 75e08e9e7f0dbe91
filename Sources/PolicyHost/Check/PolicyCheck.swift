import AppProject
import LuaPolicy
import SceneCore

/// What loading a policy finds, and what a closer look at its conditions and source does.
enum PolicyCheck {
  static func findings(in file: SourceFile, loader: PolicyLoader) throws(Diagnostic) -> [Diagnostic]
  {
    let limits = loader.limits
    let lua = LuaState(limits: limits)
    lua.beginUnit()
    try lua.load(file.utf8(), path: file.path)
    let source = try LuaSourceCheck(path: file.path, source: file.utf8())
    // Specs and scenarios are for `test` and `simulate` to run.
    let declares = ["scene", "screen", "rule"].contains { !source.arguments(to: $0).isEmpty }
    let usesPolicy = !source.arguments(to: "policy").isEmpty
    if file.path.hasSuffix("_spec.lua") || usesPolicy && !declares { return [] }

    let sources = source.withModules(in: PolicyFolder(holding: file.path, limits: limits))
    let inSource = sources.flatMap { $0.findings(limits: limits) }
    let policy: Policy
    do {
      policy = try loader.load(file)
    } catch {
      let isModule = error.code == .missingKey && !declares && source.mentions("return")
      return isModule ? inSource : [error] + inSource
    }
    // Loading goes on after an error in the app's files, as a device would; a check does not.
    let errors = policy.app.fileErrors
    let loading = policy.warnings.filter { warning in
      !errors.contains { $0.location == warning.location && $0.message == warning.message }
    }
    // A predicate that is built at load is seen twice, and the source gives the better place.
    let inConditions = conditionFindings(in: policy).filter { found in
      !inSource.contains { other in
        other.message == found.message && other.file == found.file
          && Self.declaration(holding: other, in: policy) == found.line
      }
    }
    let inRoutes = try RouteCheck.findings(in: policy)
    let dropped = sources.flatMap { DroppedKeyCheck.findings(in: $0, of: policy) }
    return policy.app.withoutAllowed(
      errors + loading + policy.plistWarnings + inSource + dropped + inConditions + inRoutes)
  }

  /// The line of the last declaration that starts at or before `finding`.
  private static func declaration(holding finding: Diagnostic, in policy: Policy) -> Int? {
    (policy.configurations.map(\.place) + policy.rules.map(\.place)
      + policy.screens.all.map(\.place))
      .filter { $0.file == finding.file }.compactMap(\.line).filter { $0 <= finding.line ?? 0 }
      .max()
  }

  static func conditionFindings(in policy: Policy) -> [Diagnostic] {
    let isSwiftUI = policy.app.lifecycle == .swiftui
    var swiftUI = SwiftUICheck(policy)
    var findings: [Diagnostic] = []
    var meter = WorkMeter(seconds: policy.limits.time)
    for (index, scene) in policy.configurations.enumerated() {
      // A function is called for a scene with the default `user_info`, and skipped if that fails.
      let sample = OpenScene(id: "A", configuration: scene.name, userInfo: scene.userInfo)
      func condition(_ source: Computed<Condition>) -> Condition? {
        source.constant
          ?? (meter.readClock() ? try? source.value(for: sample, role: scene.role) : nil)
      }
      let conditions = [
        ("matching", scene.opensFor, true),
        ("preferring", condition(scene.prefers), scene.prefers.constant != nil),
        ("allowing", condition(scene.can), scene.can.constant != nil),
      ]
      for case (let key, let condition?, let isConstant) in conditions {
        if isSwiftUI { swiftUI.add(condition, key: key, scene: index) }
        let variables = key == "matching" || isSwiftUI ? [] : scene.userInfo.keys + ["id"]
        findings += ConditionCheck.findings(
          in: condition, variables: variables, reading: key == "matching" ? .event : nil
        )
        // A function's operand may be empty only because the defaults are.
        .filter { isConstant || $0.code != .emptyOperand }.map { $0.placed(at: scene.place) }
        guard key != "matching" else { continue }
        findings += condition.typeWarnings(defaults: scene.userInfo, in: policy.environment)
          .map { $0.placed(at: scene.place) }.filter { !policy.warnings.contains($0) }
      }
    }
    for rule in policy.rules {
      guard let when = rule.when else { continue }
      findings += ConditionCheck.findings(in: when, reading: .rule(rule.route)).map {
        $0.placed(at: rule.place)
      }
    }
    for screen in policy.screens.all {
      guard let requires = screen.requires else { continue }
      findings += ConditionCheck.findings(in: requires, reading: .event).map {
        $0.placed(at: screen.place)
      }
    }
    return findings + swiftUI.findings + SystemReasonCheck.findings(in: policy)
      + GateCheck.findings(in: policy) + DeadEndCheck.findings(in: policy)
  }
}
