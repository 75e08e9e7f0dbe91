import AppProject
import PolicyProofs
import SceneCore

/// Finds a test that would notice a surviving mutant, or proves that it changes nothing.
///
/// It tries the specs' own decisions, then variations of them, and only then a proof.
final class SurvivorExaminer {
  enum Finding {
    case differs(SuggestedTest)
    case alike
    case unknown
  }

  /// An event to try, which is read and decided under the policy at most once.
  private final class Trial {
    let scenes: SpecTrace.Scenes
    /// The event as a test would give it.
    let json: JSONValue?
    private unowned let original: Replayer
    private(set) lazy var event = json.flatMap { try? Event(written: JSONNode($0)) }
    private(set) lazy var answer = event.map { original.answer(to: $0, scenes: scenes) }

    init(_ json: JSONValue, scenes: SpecTrace.Scenes, original: Replayer) {
      self.json = json.throughLua
      self.scenes = scenes
      self.original = original
    }

    func witness(against mutated: Replayer) -> Witness? {
      guard let json, let event, let answer else { return nil }
      let other = mutated.answer(to: event, scenes: scenes)
      return Witness(json, scenes: scenes.list, policy: answer, mutant: other)
    }
  }

  /// How many of a policy's witnesses are made as simple as they can be. Few people read more.
  private var simplificationsLeft = 200

  private static let mostSeeds = 12
  private static let mostSceneLists = 6
  private static let mostChangedProbes = 20

  private let index: ProbeIndex
  private let trace: SpecTrace
  private let original: Replayer
  private let writer: TestWriter?
  /// The decisions that the specs made. Those on model iPads are not among the probes.
  private let deliveries: [RecordedDecision]
  /// How many more mutants may be compared with the policy by proof, as `diff` does.
  private var proofsLeft: Int
  private lazy var representatives = index.representatives
  /// By the number of a list of scenes, what a test would give for it.
  private var writable: [Int: SpecTrace.Scenes?] = [:]
  /// A rule's mutants come together, and share their trials.
  private var latest: (rule: Int?, seeds: [Int], trials: [Trial])?
  private lazy var sceneLists: [SpecTrace.Scenes] = {
    var seen: Set<Int> = []
    let lists = index.probes.lazy.map(\.scenes).filter { seen.insert($0.number).inserted }
    return [trace.scenes([])] + Array(lists).prefix(Self.mostSceneLists)
  }()

  var policy: Policy { index.policy }

  init(
    index: ProbeIndex, trace: SpecTrace, session: SpecSession, seen: [RecordedDecision],
    proofs: Int?
  ) {
    self.index = index
    self.trace = trace
    original = Replayer(index.policy)
    // A proof's cost grows with the square of the policy's size.
    let size = index.policy.rules.count + index.policy.configurations.count
    proofsLeft = proofs ?? 80_000 / (size * size)
    let path = index.policy.file ?? ""
    deliveries = trace.otherUsers[path] == nil ? [] : seen.filter { $0.policyPath == path }
    writer = (index.probes.first?.asker.file ?? session.users[path]?.min()).map {
      TestWriter(
        file: $0, source: (try? session.read($0).utf8()) ?? [],
        policyPath: session.path(of: index.policy))
    }
  }

  /// - Parameter probes: Those whose answers the mutant changes.
  func examine(_ recipe: MutantRecipe, changing probes: [Int]) -> Finding {
    guard let writer, let changed = recipe.make() else { return .unknown }
    let mutated = Replayer(changed)
    var best: Witness?
    func findsEffect(in trials: some Sequence<Trial>) -> Bool {
      for trial in trials where !original.wasLate && !mutated.wasLate {
        guard let witness = trial.witness(against: mutated) else { continue }
        if best == nil || witness.isEffect { best = witness }
        if witness.isEffect { return true }
      }
      return false
    }

    let own = probes.prefix(Self.mostChangedProbes).map { index.probes[$0] }
    if !findsEffect(in: own.compactMap { trial($0.event.json, $0.scenes) }),
      !findsEffect(in: targets(for: recipe)), !findsEffect(in: variations(for: recipe))
    {
      switch prove(recipe) {
      case .alike: return .alike
      case .unknown: break
      case .differs(let found):
        _ = findsEffect(in: [trial(found.event.json, trace.scenes(found.scenes))].compactMap { $0 })
      }
    }
    guard let best else { return .unknown }
    return .differs(writer.test(of: simplified(best, against: mutated), for: recipe.mutant))
  }

  private func prove(_ recipe: MutantRecipe) -> Differ.Verdict {
    guard proofsLeft > 0, let mutated = recipe.makeForProof?() else { return .unknown }
    proofsLeft -= 1
    let seeds = seeds(for: recipe).map {
      Situation(event: index.probes[$0].event, scenes: index.probes[$0].scenes.list)
    }
    return Differ.verdict(from: policy, to: mutated, seeds: seeds)
  }

  /// The witness without the scenes, and the parts of its event, that it does not need.
  private func simplified(_ witness: Witness, against mutated: Replayer) -> Witness {
    guard simplificationsLeft > 0 else { return witness }
    simplificationsLeft -= 1
    var best = witness
    let first = try? Event(written: JSONNode(witness.event))
    func attempt(_ event: JSONValue?, _ scenes: [OpenScene]) {
      guard let trial = event.flatMap({ trial($0, trace.scenes(scenes)) }),
        trial.event?.kind == first?.kind, trial.event?.warnings.count == first?.warnings.count,
        let simpler = trial.witness(against: mutated), simpler.isEffect == best.isEffect,
        simpler.assertions.first == best.assertions.first
      else { return }
      best = simpler
    }
    for scene in witness.scenes.prefix(16) {
      attempt(best.event, best.scenes.filter { $0.id != scene.id })
    }
    for path in EventVariations.parts(of: witness.event) {
      attempt(EventVariations.removing(path, from: best.event), best.scenes)
    }
    return best
  }

  private func trial(_ event: JSONValue, _ scenes: SpecTrace.Scenes) -> Trial? {
    if writable[scenes.number] == nil {
      let list = scenes.list.compactMap {
        $0.json.throughLua.flatMap { try? OpenScene(JSONNode($0)) }
      }
      writable[scenes.number] = .some(list.count == scenes.list.count ? trace.scenes(list) : nil)
    }
    return writable[scenes.number]?.map { Trial(event, scenes: $0, original: original) }
  }

  /// The probes from which a search starts.
  private func seeds(for recipe: MutantRecipe) -> [Int] {
    var seeds = index.likeliest(for: recipe)
    if seeds.isEmpty { seeds = recipe.rule.map { index.byRule[$0] } ?? representatives }
    return Array(seeds.prefix(Self.mostSeeds))
  }

  private func targets(for recipe: MutantRecipe) -> [Trial] {
    guard !recipe.targets.isEmpty else { return [] }
    let own = seeds(for: recipe).prefix(2).map {
      (index.probes[$0].event.json, index.probes[$0].scenes)
    }
    let bare: [JSONValue] = [["kind": "url", "url": ""], ["kind": "notification"]]
    return (own + bare.map { ($0, sceneLists[0]) }).flatMap { event, scenes in
      recipe.targets.compactMap { trial(EventVariations.retargeting(event, to: $0), scenes) }
    }
  }

  private func variations(for recipe: MutantRecipe) -> [Trial] {
    let seeds = seeds(for: recipe)
    if let latest, latest.rule == recipe.rule, latest.seeds == seeds { return latest.trials }

    let rule = recipe.rule.map { policy.rules[$0] }
    let fields = (rule?.directives ?? []).flatMap { $0.argument.paths + $0.data.paths }
    let conditions =
      (rule.map { [$0.when] }
        ?? policy.configurations.flatMap { [$0.opensFor, $0.can.constant, $0.prefers.constant] })
      + (rule?.screen.flatMap { policy.screens[$0] }.map {
        policy.screens.lineage(of: $0).map(\.requires)
      } ?? [])
    let variations = EventVariations(
      Array(conditions.flatMap { $0?.node.comparisons ?? [] }.prefix(64)), fields: fields)
    var starts = seeds.map { (event: index.probes[$0].event, scenes: index.probes[$0].scenes) }
    let delivered = deliveries.lazy.filter { rule == nil || $0.decision.rule == rule?.name }
    starts += delivered.prefix(Self.mostSeeds).map { ($0.event, trace.scenes($0.scenes)) }
    if starts.isEmpty {
      let aimed = (rule?.kinds ?? .standard).kinds.flatMap {
        variations.aimed(at: $0, target: rule?.route?.patterns[0].example ?? "other:")
      }
      let events = aimed.compactMap { try? Event(written: JSONNode($0)) }
      starts = events.prefix(3).map { ($0, sceneLists[min(1, sceneLists.count - 1)]) }
    }
    var trials = starts.flatMap { start in
      let json = start.event.json
      return ([start.scenes] + sceneLists).compactMap { trial(json, $0) }
    }
    for start in starts {
      trials += variations.variations(of: start.event).compactMap { trial($0, start.scenes) }
    }
    latest = (recipe.rule, seeds, trials)
    return trials
  }
}
