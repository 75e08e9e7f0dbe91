import SceneCore

extension Diagnostic.Code {
  package static let unroutedRedirect = Self("unrouted-redirect")
  package static let unhandledShortcut = Self("unhandled-shortcut")
  package static let linkIsNoActivity = Self("link-is-no-activity")
}

/// Finds redirects, quick actions and rules for universal links that lead nowhere.
enum DeadEndCheck {
  static func findings(in policy: Policy) -> [Diagnostic] {
    let unhandled = (policy.app.shortcuts ?? []).filter { !isHandled($0, by: policy) }.map(\.type)
    return policy.rules.flatMap { rule in
      [
        redirect(of: rule, in: policy), shortcut(of: rule, among: unhandled, policy.app),
        link(of: rule),
      ]
      .compactMap { $0.map(rule.blaming) }
    }
  }

  // MARK: Redirects

  private static func redirect(of rule: Rule, in policy: Policy) -> Diagnostic? {
    guard let directive = rule.directives?.first, directive.verb == .redirect,
      let given = directive.argument.constant?.string
    else { return nil }
    func finding(_ code: Diagnostic.Code, _ cause: String, help: String) -> Diagnostic {
      Diagnostic(
        code, "it redirects to \(given.quoted), which \(cause)", severity: .warning, help: help)
    }
    guard let link = policy.app.absoluteLink(given) else {
      return finding(
        .refusedRedirect, "is no URL",
        help: "give it a scheme, give `app` a `base_url`, or use `resolve`")
    }
    if link.isWebURL, case let verdict = policy.app.verdict(onLink: Identifier(link)),
      !verdict.isOwned
    {
      return finding(.refusedRedirect, "is not associated with the app", help: verdict.why)
    }
    let event = Event(redirecting: .launch, to: link)
    // A link that some scene matches or prefers needs no rule.
    let conditions = policy.configurations.flatMap {
      [$0.opensFor, $0.prefers.constant ?? .always]
    }
    guard !policy.rules.contains(where: { $0.name != rule.name && $0.mayTake(event, in: policy) }),
      !conditions.contains(where: { $0?.node.mayHold(for: event, in: policy) == true })
    else { return nil }
    return finding(.unroutedRedirect, "no rule takes", help: "mend the link, or add a route for it")
  }

  // MARK: Quick actions

  private static func isHandled(_ shortcut: App.Shortcut, by policy: Policy) -> Bool {
    let event = Event.shortcut(
      type: shortcut.type, target: shortcut.target, userInfo: shortcut.userInfo)
    return shortcut.type.hasUnresolvedVariable
      || policy.rules.contains { $0.mayTake(event, in: policy) }
  }

  /// Apps make quick actions in code too, so an unknown type counts only beside a static one that
  /// nothing handles.
  private static func shortcut(of rule: Rule, among unhandled: [String], _ app: App) -> Diagnostic?
  {
    guard rule.kinds.contains(.shortcut), !unhandled.isEmpty, let when = rule.when else {
      return nil
    }
    for clause in when.node.comparisons
    where clause.left.subjectPath == [.key("type")] && [.equal, .in].contains(clause.op) {
      for type in clause.right.strings where app.shortcut(ofType: type) == nil {
        let near = Suggestion.closest(to: type, among: unhandled)
        guard let meant = near ?? (rule.kinds.kinds == [.shortcut] ? unhandled.first : nil) else {
          continue
        }
        return when.diagnostic(
          .unhandledShortcut,
          "the app declares no shortcut \(type.quoted), and no rule handles its \(meant.quoted)",
          severity: .warning, at: clause, help: "did you mean \(meant.quoted)?")
      }
    }
    return nil
  }

  // MARK: Universal links

  private static func link(of rule: Rule) -> Diagnostic? {
    guard rule.kinds.contains(.activity), !rule.kinds.contains(.url) else { return nil }
    let clauses = required(by: rule.when?.node ?? .constant(true))
    let types = clauses.filter { $0.left.subjectPath == [.key("activity"), .key("type")] }
      .flatMap(\.right.strings)
    let patterns = rule.route?.patterns ?? []
    let wantsWebLink =
      !patterns.isEmpty
      && patterns.allSatisfy { $0.scheme?.names?.allSatisfy { "\($0):".isWebURL } == true }
      || clauses.contains { clause in
        let isScheme = clause.left.subjectPath?.last == .key("scheme")
        return !clause.right.strings.isEmpty
          && clause.right.strings.allSatisfy { (isScheme ? "\($0):" : $0).isWebURL }
      }
    guard
      types.isEmpty
        ? wantsWebLink && rule.kinds.kinds == [.activity]
        : types.allSatisfy({ $0 == SceneActivity.browsingWebType })
    else { return nil }
    return Diagnostic(
      .linkIsNoActivity, "a universal link is a `url` event, so this rule does not see one",
      severity: .warning,
      help:
        "write `on = \"url\"`, where `activity` and `handoff` can still be read; for one of the app's own activities, test `activity.type`"
    )
  }

  /// The clauses that must be true for `node` to be, and that pin their left side down.
  private static func required(by node: PredicateNode) -> [Comparison] {
    switch node {
    case .and(let parts): parts.flatMap(required)
    case .comparison(let clause) where [.equal, .in, .beginsWith, .like].contains(clause.op):
      [clause]
    default: []
    }
  }
}
