import SceneCore

/// Events among which there may be a witness, and what one may need.
struct Lead {
  var shape: EventShape
  var events: Formula
  /// The steps that take these events.
  var steps: [RuleStep]
  /// Why there may be no witness. With none, the formula's own clauses are blamed.
  var obstacle: Obstacle?
  var place: SourcePlace
  /// The configurations of the windows that matter, and how many of one it may take.
  var configurations: [String]
  var counts: [Int] = []
  /// A window to try before none at all.
  var firstWindow: OpenScene?

  init(
    _ shape: EventShape, _ events: Formula, steps: [RuleStep] = [], obstacle: Obstacle? = nil,
    at place: SourcePlace? = nil, configurations: [String] = []
  ) {
    self.shape = shape
    self.events = events
    self.steps = steps
    self.obstacle = obstacle
    self.place = place ?? SourcePlace()
    self.configurations = configurations
  }
}

/// Asks the question that every proof comes to: is there an event, with some windows, that shows it?
///
/// There are three answers. *Impossible* comes only from the formulas, and *found* only from the
/// engine. Everything else is unknown.
final class WitnessSearch {
  enum Answer {
    case impossible
    case found(Trial)
    case unknown(Obstacle)
  }

  /// A situation, which each policy decides at most once.
  final class Trial {
    let situation: Situation
    private let search: WitnessSearch
    private var results: [Int: Change.Side] = [:]

    init(_ situation: Situation, in search: WitnessSearch) {
      self.situation = situation
      self.search = search
    }

    var event: Event { situation.event }

    func result(by side: Int) -> Change.Side {
      let result = results[side] ?? search.decide(situation, by: side)
      results[side] = result
      return result
    }
  }

  typealias Test = (Trial) -> Bool
  private typealias Prepared = Result<Router, Diagnostic>

  let space: EventSpace
  /// The open windows, if they were given.
  let givenScenes: [OpenScene]?
  /// Whether each candidate of a tie is tried as its winner.
  var triesTies: Bool
  var allowsManyWindows: Bool
  /// Where a search starts, such as the decisions of a spec. Asked at most once.
  var loadSeeds: () -> [Situation] = { [] }
  /// Values that a function may have to copy from the event into its decision.
  var likelyValues: [JSONValue] = []
  private var routers: [[OpenScene]: [Prepared]] = [:]

  /// The configurations that every policy declares.
  private(set) lazy var names = space.agreement.shared.map(\.new.name)

  private(set) lazy var seeds: [Situation] = loadSeeds().compactMap { seed in
    var situation = Situation(event: seed.event, scenes: givenScenes ?? seed.scenes)
    situation.event.deliveredTo = nil
    situation.event.opened = nil
    return isPossible(situation.scenes) && space.allows(contextOf: seed.event) ? situation : nil
  }

  /// - Parameter given: The open windows as each policy of `space` sees them; nil for any windows.
  init(in space: EventSpace, windows given: [Router]?) {
    self.space = space
    givenScenes = given?.first?.scenes.map(\.scene)
    triesTies = given == nil
    allowsManyWindows = space.policies.contains(where: \.app.supportsMultipleScenes)
    if let given { routers[[]] = given.map(Prepared.success) }
  }

  /// Tries the events that the formulas give, each with a few arrangements of windows; then guesses;
  /// then variations of those and of the seeds.
  ///
  /// - Parameters:
  ///   - leads: Every witness must be among their events.
  ///   - isBrief: Whether to try only the first few events that the formulas give.
  func find(_ leads: some Sequence<Lead>, isBrief: Bool = false, where isWitness: Test) -> Answer {
    var starts: [Situation] = []
    var doubts: [(lead: Lead, values: Assignment)] = []
    var obstacle: Obstacle?
    // These few tries are free, so that every lead gets them, unless decisions run into limits.
    let limit = space.effort.spent + 4 * Effort.costOfPassingLimit
    for lead in leads {
      let wanted = space.possible(lead.events, in: lead.shape)
      switch space.solver.solve(wanted) {
      case .impossible: continue
      case .overBudget:
        obstacle = obstacle ?? .budget
        doubts.append((lead, [:]))
      case .possible(let values):
        var found: Trial?
        var left = isBrief ? 8 : doubts.count < 4 ? 600 : doubts.count < 200 ? 60 : 0
        var tried: Set<JSONValue> = []
        space.fieldsToFill = lead.steps.flatMap(\.fields)
        space.tryEvents(for: values, of: wanted, in: lead.shape) { event in
          guard tried.insert(event.json).inserted else { return false }
          for (number, situation) in situations(for: event, lead).prefix(
            tried.count == 1 ? 300 : 40
          ).enumerated() {
            guard found == nil, left > 0, space.effort.spent < limit else { return true }
            if tried.count <= 3, number < 3 { starts.append(situation) }
            left -= 1
            found = witness(in: situation, isWitness)
            if found != nil { return true }
          }
          return false
        }
        if let found { return .found(found) }
        doubts.append((lead, values))
        if obstacle == nil {
          obstacle = lead.obstacle ?? space.obstacle(in: wanted)
          if obstacle?.place.file == nil { obstacle?.place = lead.place }
        }
      }
    }
    guard let obstacle else { return .impossible }
    guard !isBrief else { return .unknown(obstacle) }
    let found = guess(around: doubts, isWitness) ?? vary(starts, for: doubts.map(\.lead), isWitness)
    return found.map(Answer.found) ?? .unknown(obstacle)
  }

  private func guess(around doubts: [(lead: Lead, values: Assignment)], _ isWitness: Test) -> Trial?
  {
    let limit = space.effort.limitForNextSearch
    for event in space.guesses(around: doubts.map { ($0.lead.shape, $0.values) }) {
      guard space.effort.spent < limit else { break }
      space.effort.chargeForTry()
      for situation in situations(for: event, doubts[0].lead).prefix(2) {
        if let found = witness(in: situation, isWitness) { return found }
      }
    }
    return nil
  }

  /// `situation`, or else the same with another winner of its tie or another sender of its command.
  func witness(in situation: Situation, _ isWitness: Test) -> Trial? {
    guard space.allows(contextOf: situation.event) else { return nil }
    let plain = Trial(situation, in: self)
    if isWitness(plain) { return plain }
    var others: [Situation] = []
    if situation.event.kind == .command, givenScenes == nil {
      others = situation.scenes.prefix(3).map { window in
        var sent = situation
        sent.event.deliveredTo = window.id
        return sent
      }
    } else if triesTies, situation.scenes.count > 1 {
      // The rules may fail for one winner and not for another, so they are left out.
      others = (systemChoice(in: situation)?.candidates ?? []).dropFirst().map {
        Situation(event: situation.event, scenes: situation.scenes, tieWinner: $0)
      }
    }
    return others.lazy.map { Trial($0, in: self) }.first(where: isWitness)
  }

  // MARK: Deciding

  private func prepared(_ scenes: [OpenScene], by side: Int) -> Prepared {
    let key = givenScenes == nil ? scenes : []
    let prepared =
      routers[key]
      ?? space.policies.map { policy in
        Prepared { () throws(Diagnostic) in try Router(policy: policy, scenes: key) }
      }
    if routers.count > 2000 { routers = [:] }
    routers[key] = prepared
    return prepared[side]
  }

  private func systemChoice(in situation: Situation) -> Choice? {
    try? prepared(situation.scenes, by: space.newestSide).get().systemChoice(for: situation.event)
  }

  private func decide(_ situation: Situation, by side: Int) -> Change.Side {
    prepared(situation.scenes, by: side).flatMap { decide(situation, with: $0) }
  }

  func decide(_ situation: Situation, with router: Router) -> Change.Side {
    let result = router.result(for: situation.event, tieWinner: situation.tieWinner)
    if case .failure(let error) = result { space.effort.charge(for: error) }
    return result
  }
}
