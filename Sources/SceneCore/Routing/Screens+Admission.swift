extension Screens {
  /// What the screens make of a rule's decisions.
  package enum Admission {
    case admitted
    /// A required param is absent or has another type, so the rule passes.
    case unfit(Screen, Param, JSONValue)
    /// This screen's `requires` is false.
    case barred(by: Screen)
  }

  /// Gives each screen in `directives` its types, or puts a `hold` in place of them all.
  ///
  /// Every decision comes through here, whichever rule or function gave it, so a gate has no way round.
  ///
  /// - Parameters:
  ///   - directives: A rule's decisions.
  ///   - kind: That of the event that would be held.
  ///   - evaluation: Has the context.
  @_optimize(speed) func admit(
    _ directives: inout FilledDirectives, of kind: Event.Kind, _ evaluation: inout Evaluation
  ) throws(Diagnostic) -> Admission {
    guard !all.isEmpty else { return .admitted }
    var closed: Screen?
    for index in directives.indices {
      guard case .object(let data) = directives[index].data, let name = data.present(Screen.key)
      else { continue }
      let screen = try screen(named: name)
      if !screen.isPlainlyTyped(data) {
        switch try screen.reading(data) {
        case .typed(let typed): directives[index].data = typed
        case .unfit(let param, let value): return .unfit(screen, param, value)
        }
      }
      if closed == nil { closed = try gate(before: screen, &evaluation) }
    }
    guard let closed else { return .admitted }
    directives = FilledDirectives(kind.canBeHeld ? .hold : .ignore)
    return .barred(by: closed)
  }
}
