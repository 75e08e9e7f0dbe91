extension Decision {
  /// A decision while it is being made. Nothing changes it once a ``Decision`` holds it.
  final class Draft: @unchecked Sendable {
    /// What few decisions have.
    struct Extras {
      var also: [Step] = []
      /// The verb of each of those.
      var furtherVerbs: [Directive.Verb] = []
      var via: [Hop] = []
      var gate: Screen?
      var externalLink: String?
      var resolvedTargets: [String] = []
      var warnings: [Diagnostic] = []
    }

    let kind: Event.Kind
    /// Those of ``choice``, which a dispatcher asks for each event.
    private(set) var action: Action
    private(set) var rank: Int?
    var subject: Subject?
    /// That of the rule's first decision.
    var verb: Directive.Verb?
    let target: String?
    let system: Choice
    /// Nil while the system's stands.
    private var ruleChoice: Choice?
    var rule: String?
    var data: JSONValue?
    /// One element or nil, so that most decisions are quick to make.
    private(set) var storedExtras: [Extras]?

    /// The decision in which the system's choice stands.
    @inline(__always) init(kind: Event.Kind, target: String?, system: consuming Choice) {
      self.kind = kind
      self.target = target
      action = system.action
      rank = system.rank
      subject = system.action == .open ? .system : system.hasScene ? .existing : nil
      self.system = system
    }

    var choice: Choice {
      get { ruleChoice ?? system }
      set {
        ruleChoice = newValue
        action = newValue.action
        rank = newValue.rank
      }
    }

    var extras: Extras {
      get { storedExtras?[0] ?? Extras() }
      set { storedExtras = [newValue] }
    }

    func warn(_ more: [Diagnostic]) {
      guard !more.isEmpty else { return }
      // Taken out, so that the list is not copied for each of many warnings.
      var stored = storedExtras ?? [Extras()]
      storedExtras = nil
      stored[0].warnings += more
      storedExtras = stored
    }
  }
}
