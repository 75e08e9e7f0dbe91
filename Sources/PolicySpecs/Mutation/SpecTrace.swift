import LuaPolicy
import SceneCore

/// What each test asked of each policy, so that a mutant meets only the tests that it can affect.
final class SpecTrace {
  /// A test of a spec file, by the order in which the tests run.
  struct Asker: Hashable {
    let file: String
    /// Nil for whatever can pass a result on to other tests: the file's own code, a block, a hook,
    /// or a test that writes to a table or a local outside itself.
    var test: Int?
  }

  /// A list of open scenes. Lists that read the same have the same number.
  struct Scenes {
    let number: Int
    let list: [OpenScene]
  }

  /// One decision that a spec asked for.
  struct Probe {
    var asker: Asker
    let event: Event
    let scenes: Scenes
    let tieWinner: String?
    let answer: Answer
  }

  /// By the policy's path.
  private(set) var probes: [String: [Probe]] = [:]
  /// Those that use a policy in a way that no probe records: in a proof, or on a model iPad.
  private(set) var otherUsers: [String: [Asker]] = [:]
  /// The tests that write outside themselves, and so must run for the others' sake.
  private(set) var writers: Set<Asker> = []
  /// The names of the tests that failed, by file. They can show nothing about a mutant.
  private(set) var failures: [String: Set<String>] = [:]
  /// The most clauses that each `function(scene)` has returned, by the policy's path.
  private(set) var computedClauses: [String: [ConditionSite: Int]] = [:]

  var file = "" { didSet { testCount = 0 } }
  private var testCount = 0
  private var isInTest = false
  /// What the running test has asked. The probe is nil for a use that goes into `otherUsers`.
  private var pending: [(path: String, probe: Probe?)] = []
  private var numbers = ByteTable()
  /// Each router is kept, so that no other has its identity.
  private var routers: [ObjectIdentifier: (router: Router, scenes: Scenes)] = [:]

  func run(_ test: SpecFile.Test) -> SpecFailure? {
    var asker = Asker(file: file, test: testCount)
    testCount += 1
    test.lua.snapshot(roots: [test.body])
    isInTest = true
    let failure = test.run()
    isInTest = false
    if let failure, failure.diagnostic.code != .pendingTest {
      failures[file, default: []].insert(test.name)
      pending = []
    } else if test.lua.changeCount > 0 {
      writers.insert(asker)
      asker.test = nil
    }
    commit(for: asker)
    return failure
  }

  func scenes(_ list: [OpenScene]) -> Scenes {
    let text = JSONValue.array(list.map(\.json)).description
    let number = numbers.insert(text, value: numbers.count) ?? numbers.count - 1
    return Scenes(number: number, list: list)
  }

  func note(_ router: Router, madeFor list: [OpenScene]) {
    routers[ObjectIdentifier(router)] = (router, scenes(list))
  }

  func note(_ event: Event, with router: Router, tieWinner: String?, _ answer: Answer) {
    let probe = routers[ObjectIdentifier(router)].map {
      Probe(
        asker: Asker(file: file), event: event, scenes: $0.scenes, tieWinner: tieWinner,
        answer: answer)
    }
    add(probe, for: router.policy)
    if let decision = answer.decision { noteClauses(of: router, for: event, decision) }
  }

  func noteClauses(of router: Router, for event: Event, _ decision: Decision) {
    guard decision.usedPredicates(for: event) else { return }
    let path = router.policy.file ?? ""
    for scene in router.scenes where scene.isApplication {
      for (key, condition) in [(ConditionSite.Key.prefers, scene.prefers), (.can, scene.can)] {
        let site = ConditionSite(key: key, index: scene.configurationIndex)
        guard router.policy[site].constant == nil else { continue }
        let count = max(computedClauses[path]?[site] ?? 0, condition.node.comparisons.count)
        computedClauses[path, default: [:]][site] = count
      }
    }
  }

  /// Leaves out a file that fails outside its tests, which every mutant would seem to break.
  func forget(_ file: String) {
    probes = probes.mapValues { $0.filter { $0.asker.file != file } }
    otherUsers = otherUsers.mapValues { $0.filter { $0.file != file } }
  }

  func noteOtherUse(of policy: Policy) { add(nil, for: policy) }

  private func add(_ probe: Probe?, for policy: Policy) {
    pending.append((policy.file ?? "", probe))
    if !isInTest { commit(for: Asker(file: file)) }
  }

  private func commit(for asker: Asker) {
    for (path, probe) in pending {
      if var probe {
        probe.asker = asker
        probes[path, default: []].append(probe)
      }
      // A test decides again for a tie's other scenes, with the router that the tie was made by.
      let isSharedTie = asker.test == nil && probe?.answer.decision?.system.isTie == true
      if probe == nil || isSharedTie, otherUsers[path]?.last != asker {
        otherUsers[path, default: []].append(asker)
      }
    }
    pending = []
  }
}
