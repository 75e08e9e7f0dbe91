extension Diagnostic.Code {
  package static let refusedRedirect = Self("refused-redirect")
  package static let redirectLoop = Self("redirect-loop")
}

extension Event {
  /// The event that a redirect started from.
  package final class Origin: Sendable {
    package let event: Event

    init(_ event: Event) { self.event = event }
  }

  /// The `url` event that the rules see after a redirect.
  init(redirecting origin: Origin, to target: String) {
    self.init(kind: .url)
    (urls, context, place, self.origin) = (
      [target], origin.event.context, origin.event.place, origin
    )
    tracker = origin.event.tracker
    deriveTarget()
  }
}

/// The hops of one decision, and the event that the last of them made.
final class Redirection {
  let via: [Decision.Hop]
  let event: Event

  init(via: [Decision.Hop], event: Event) { (self.via, self.event) = (via, event) }
}

// `redirect(target)`: the rules run again, on a `url` event.
extension Router {
  private static let greatestHopCount = 8

  /// Whether the rule at `index` may redirect to `target`. If not, there is a warning that says why.
  func accepts(
    redirectTo target: JSONValue, by index: Int, _ run: inout RuleRun, meter: inout WorkMeter
  ) throws(Diagnostic) -> Bool {
    let rule = policy.rules[index]
    func refuse(_ cause: String, help: String) -> Bool {
      run.warnings.pointee.append(
        Diagnostic(
          .refusedRedirect, "rule \(rule.name.quoted) passes: \(cause)", severity: .warning,
          at: rule.place, help: help))
      return false
    }
    guard let url = target.string.map(Identifier.init), url.isURL else {
      return refuse(
        "it would redirect to \(target.string?.quoted ?? target.typeName), which is no URL",
        help: "`redirect` needs a target with a scheme; `resolve` takes any text")
    }
    guard url.isWebURL else { return true }
    let verdict = policy.app.verdict(onLink: url, meter: &meter)
    guard !meter.isExhausted else { throw policy.limits.exceeded(.time) }
    guard verdict.isOwned else {
      return refuse(
        "it would redirect to \(url.text.quoted), which is not associated with the app",
        help: verdict.why)
    }
    if let warning = verdict.warning { run.warnings.pointee.append(warning.placed(at: rule.place)) }
    return true
  }

  /// Follows `redirect` and those after it. Gives the last event, and what its rules made of it.
  func following(_ redirect: Ruling, _ run: inout RuleRun, meter: inout WorkMeter)
    throws(Diagnostic) -> (Event, Ruling)
  {
    let origin = Event.Origin(run.event.pointee)
    var (event, ruling) = (origin.event, redirect)
    while case .redirect(let target) = ruling.body {
      try add(Decision.Hop(rule: policy.rules[ruling.rule].name, target: target), by: ruling, &run)
      event = Event(redirecting: origin, to: target)
      run.recorder?.beginHop(on: event)
      let next = try withUnsafePointer(to: event) { event throws(Diagnostic) in
        var evaluation = Evaluation(of: event, in: policy.environment, meter: meter)
        defer { meter = evaluation.meter }
        return try event.pointee.target.withBytes { target throws(Diagnostic) in
          try firstDeciding(event, target: target, &evaluation, &run)
        }
      }
      ruling = next ?? Ruling(rule: ruling.rule, body: .directives([Directive(.keep)]))
    }
    guard case .directives(let directives) = ruling.body else { return (event, ruling) }
    // The system chose for the first event, so there is no choice for this target to keep.
    let target = Template.value(JSONValue(event.target))
    ruling.body = .directives(
      directives.map {
        guard $0.verb == .keep else { return $0 }
        return origin.event.kind.canShowWindow
          ? Directive(.resolve, target, data: $0.data) : Directive(.background, data: $0.data)
      })
    return (event, ruling)
  }

  private func add(_ hop: Decision.Hop, by ruling: Ruling, _ run: inout RuleRun) throws(Diagnostic)
  {
    let isRepeat = run.via.contains { $0.target.hasSameBytes(as: hop.target) }
    run.via.append(hop)
    guard isRepeat || run.via.count > Self.greatestHopCount else { return }
    let start = run.event.pointee.target?.quoted ?? run.event.pointee.kind.phrase
    let chain = run.via.map { " → \($0.target.quoted) (rule \($0.rule.quoted))" }.joined()
    let cause =
      isRepeat
      ? "redirects go round in a loop" : "there are more than \(Self.greatestHopCount) redirects"
    throw blaming(
      ruling.rule,
      for: Diagnostic(
        .redirectLoop, "\(cause): \(start)\(chain)",
        help: "redirect to the final target, or give the rule `when = \"origin == nil\"`"))
  }
}
