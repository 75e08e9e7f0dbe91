extension Diagnostic.Code {
  package static let refusedRedirect = Self("refused-redirect")
  package static let redirectLoop = Self("redirect-loop")
}

/// Tells which links the rules may follow for an event, and notes them and any refusal in its decision.
struct LinkFollower {
  private static let greatestRedirectCount = 8

  let router: Router
  let event: Event
  let trace: DecisionTrace?

  /// Whether the event is a web link that only an odd spelling got past the association files.
  @inline(never) func isDisguised(meter: inout WorkMeter) throws(Diagnostic) -> Bool {
    guard router.policy.app.associations != nil, let url = event.universalLink else { return false }
    let refusal = router.policy.app.refusal(ofNormalFormOf: url, meter: &meter)
    guard !meter.isExhausted else { throw router.policy.limits.exceeded(.time) }
    if let refusal { trace?.link = refusal }
    return refusal != nil
  }

  /// The link in a command's target, if the app would be given that link.
  func ownLink(for decision: inout Decision, meter: inout WorkMeter) throws(Diagnostic) -> String? {
    guard !router.policy.rules.isEmpty, let target = event.target?.asLink
    else { return nil }
    guard let why = try refusal(ofLink: target, at: event.place, for: &decision, meter: &meter)
    else {
      return target
    }
    decision.warn([
      Diagnostic(
        .refusedRedirect,
        "no rule for links sees the command's \(target.quoted), which is not associated with the app",
        severity: .warning, at: event.place, help: why)
    ])
    return nil
  }

  /// The link that `rule` redirects to. With nil, there is a warning that says why.
  func redirectTarget(
    _ given: JSONValue, by rule: Rule, for decision: inout Decision, meter: inout WorkMeter
  ) throws(Diagnostic) -> String? {
    let cause: String
    let help: String
    if let target = given.string.flatMap(router.policy.app.absoluteLink) {
      guard let why = try refusal(ofLink: target, at: rule.place, for: &decision, meter: &meter)
      else {
        return target
      }
      cause = "\(target.quoted), which is not associated with the app"
      help = why
    } else {
      cause = "\(given.string?.quoted ?? given.typeName), which is no URL"
      help =
        given.string?.hasPrefix("/") == true && router.policy.app.baseURL == nil
        ? "to follow a relative link, give it a base: `app { base_url = \"https://example.com\" }`"
        : "`redirect` needs a target with a scheme; `resolve` takes any text"
    }
    decision.warn([
      Diagnostic(
        .refusedRedirect, "rule \(rule.name.quoted) passes: it would redirect to \(cause)",
        severity: .warning, at: rule.place, help: help)
    ])
    return nil
  }

  /// Why the association files keep a web link from the app; nil if they do not.
  private func refusal(
    ofLink target: String, at place: SourcePlace, for decision: inout Decision,
    meter: inout WorkMeter
  ) throws(Diagnostic) -> String? {
    guard target.isWebURL, router.policy.app.checksLinks else { return nil }
    let url = Identifier(target)
    let verdict =
      router.policy.app.refusal(ofNormalFormOf: url, meter: &meter)
      ?? router.policy.app.verdict(onLink: url, meter: &meter)
    guard !meter.isExhausted else { throw router.policy.limits.exceeded(.time) }
    guard verdict.isOwned else { return verdict.why }
    if let warning = verdict.warning { decision.warn([warning.placed(at: place)]) }
    return nil
  }

  func addHop(by rule: Int, to target: String, in decision: inout Decision) throws(Diagnostic) {
    var via = decision.extras.via
    let isRepeat = via.contains { $0.target.hasSameBytes(as: target) }
    via.append(Decision.Hop(rule: router.policy.rules[rule].name, target: target))
    decision.extras.via = via
    guard isRepeat || via.count > Self.greatestRedirectCount else { return }
    let start = event.target?.quoted ?? event.kind.phrase
    let chain = via.map { " → \($0.target.quoted) (rule \($0.rule.quoted))" }.joined()
    let cause =
      isRepeat
      ? "redirects go round in a loop"
      : "there are more than \(Self.greatestRedirectCount) redirects"
    throw router.policy.rules[rule].blaming(
      Diagnostic(
        .redirectLoop, "\(cause): \(start)\(chain)",
        help: "redirect to the final target, or give the rule `when = \"origin == nil\"`"))
  }
}
