import SceneCore

extension SceneConfiguration {
  subscript(key: ConditionKey) -> Computed<Condition> { key == .can ? can : prefers }

  /// The clauses of `prefers` and `can` that have a `$name`.
  var clausesWithVariables: [Comparison] {
    [prefers, can].flatMap { $0.constant?.node.comparisons ?? [] }
      .filter { !$0.variableNames.isEmpty }
  }

  /// Whether `can` or `prefers` is a `function(scene)`.
  var hasComputedCondition: Bool { can.constant == nil || prefers.constant == nil }

  /// The handles of its functions.
  var functions: [Int] { [can.handle, prefers.handle, accepts.handle].compactMap { $0 } }

  /// Its default `user_info` as text, which tells 1 from 1.0 as Lua can.
  var userInfoText: JSONValue { .string(JSONValue.object(userInfo.sortedByKey).description) }
}

extension SceneConfiguration.ConditionKey {
  var name: String { self == .can ? "can" : "prefers" }
}

extension Computed {
  fileprivate var handle: Int? {
    if case .function(_, let function) = self { function.handle } else { nil }
  }
}

extension Comparison {
  var variableNames: [String] {
    terms.compactMap { if case .variable(let name) = $0 { name } else { nil } }
  }
}
