import LuaPolicy
import SceneCore

/// Gives the functions of some policies numbers, which are equal for those that are sure to act alike.
final class FunctionCatalog {
  private struct Key: Hashable {
    let runtime: ObjectIdentifier?
    let handle: Int
  }

  private let policies: [Policy]
  private var fingerprints: [Key: FunctionFingerprint] = [:]
  private var sceneFunctions: [[UInt8]: Int] = [:]
  private var unknownCount = 0
  /// For the second policy's rules' functions, the first's that match them.
  private lazy var partners = matchRuleFunctions()

  init(_ policies: [Policy]) { self.policies = policies }

  func fingerprint(_ handle: Int, in policy: Policy) -> FunctionFingerprint {
    let key = Key(runtime: policy.runtime.map { ObjectIdentifier($0) }, handle: handle)
    if let known = fingerprints[key] { return known }
    let runtime = policy.runtime as? LuaRuntime
    let fingerprint = runtime?.fingerprint(ofFunction: handle) ?? FunctionFingerprint(contents: nil)
    fingerprints[key] = fingerprint
    return fingerprint
  }

  /// For a rule's function. No two of one policy have the same number.
  func number(ofRuleFunction handle: Int, in policy: Policy) -> Int {
    policy.runtime === policies[0].runtime ? handle : partners[handle] ?? -1 - handle
  }

  /// For a `function(scene)`, which runs alone, and so shares nothing with the others.
  func number<Value>(of function: SceneFunction<Value>, in policy: Policy) -> Int {
    if let handle = function.handle {
      if policies.allSatisfy({ $0.runtime === policy.runtime }) { return handle }
      if let contents = fingerprint(handle, in: policy).contents {
        if sceneFunctions[contents] == nil { sceneFunctions[contents] = sceneFunctions.count }
        return sceneFunctions[contents] ?? 0
      }
    }
    unknownCount += 1
    return -unknownCount
  }

  /// The keys of `user_info` that a configuration's functions seem to read.
  func userInfoKeys(readBy configuration: SceneConfiguration, in policy: Policy) -> [String] {
    configuration.functions.flatMap { fingerprint($0, in: policy).reads }.compactMap { read in
      read.keys.drop { $0 != "user_info" }.dropFirst().first ?? nil
    }
  }

  func mayRedirect(_ rule: Rule, in policy: Policy) -> Bool {
    guard let handle = rule.function else { return rule.directives?.first?.verb == .redirect }
    let fingerprint = fingerprint(handle, in: policy)
    return fingerprint.contents == nil || fingerprint.mayRedirect
  }

  /// Pairs functions with equal fingerprints, those of rules with one name first. What two share in
  /// one policy, their partners must share in the other: one may leave a value there for the next.
  private func matchRuleFunctions() -> [Int: Int] {
    let first = policies[0]
    let second = policies[policies.count - 1]
    var partners: [Int: Int] = [:]
    var forward: [Int: Int] = [:]
    var backward: [Int: Int] = [:]
    var taken: Set<Int> = []
    func pair(_ handle: Int, with other: Int) {
      guard partners[handle] == nil, !taken.contains(other) else { return }
      let own = fingerprint(handle, in: second)
      let theirs = fingerprint(other, in: first)
      let addresses = zip(own.addresses, theirs.addresses)
      guard own.contents != nil, own.contents == theirs.contents,
        addresses.allSatisfy({ forward[$0] ?? $1 == $1 && backward[$1] ?? $0 == $0 })
      else { return }
      for (address, counterpart) in addresses {
        forward[address] = counterpart
        backward[counterpart] = address
      }
      partners[handle] = other
      taken.insert(other)
    }
    let named = Dictionary(first.rules.map { ($0.name, $0.function) }) { earlier, _ in earlier }
    for rule in second.rules {
      if let handle = rule.function, let other = named[rule.name] ?? nil {
        pair(handle, with: other)
      }
    }
    let left = Dictionary(
      grouping: first.rules.compactMap(\.function).filter { !taken.contains($0) }
    ) {
      fingerprint($0, in: first).contents
    }
    for handle in second.rules.compactMap(\.function) where partners[handle] == nil {
      for other in left[fingerprint(handle, in: second).contents] ?? [] {
        pair(handle, with: other)
      }
    }
    return partners
  }
}

extension Rule {
  /// The handle of its function, if it has one.
  @inline(never)
  var function: Int? {
    if case .function(let handle, _) = body { handle } else { nil }
  }

  /// Whether it may redirect a link to many others, or many links.
  var mayBranch: Bool {
    guard kinds.contains(.url), let first = directives?.first else { return false }
    return first.verb == .redirect && (route == nil || first.argument.constant == nil)
  }
}
