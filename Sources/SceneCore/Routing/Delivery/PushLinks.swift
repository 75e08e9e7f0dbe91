import Foundation

/// Pairs a tap on a notification with the URL that a push SDK opens for that tap.
///
/// Either may come first. The second is dropped only when the first has seen to the link, since a
/// policy may well leave its pushes' links to the SDK.
package struct PushLinks: Sendable {
  /// What to do about an event that may be the second of a pair.
  package enum Verdict {
    case carryOut, drop
    /// Carry it out, and drop this held one.
    case replace(Event)
  }

  private struct Decided {
    let event: Event
    let arrival: Date
    let redirects: [Decision.Hop]
    let isHeld: Bool
    let isIgnored: Bool
    let hasRule: Bool
  }

  /// More than a user can tap within the time allowed.
  private static let capacity = 4

  private var taps: [Decided] = []
  private var links: [Decided] = []

  package init() {}

  /// Takes note of the first decision of an event that has brought the app forward.
  @_optimize(speed)
  package mutating func verdict(on decision: Decision, of event: Event, arrival: Date) -> Verdict {
    let isLink = event.kind == .url
    guard isLink || event.kind == .notification else { return .carryOut }
    let second = Decided(
      event: event, arrival: arrival, redirects: decision.via, isHeld: decision.isHeld,
      isIgnored: decision.doesNothing, hasRule: decision.rule != nil)
    if isLink, !taps.isEmpty, let index = taps.lastIndex(where: { Self.carries($0, second) }) {
      let tap = taps.remove(at: index)
      if Self.wasRedirected(tap, to: event.urls[0].normalLink) { return .drop }
      // It cannot be known whether a rule will read a held tap's link, but the URL is that link.
      if tap.isHeld { return second.isIgnored ? .carryOut : .replace(tap.event) }
      return Self.verdict(on: second, after: tap)
    }
    if !isLink, let index = links.lastIndex(where: { Self.carries(second, $0) }) {
      return Self.verdict(on: second, after: links.remove(at: index))
    }
    if isLink { Self.remember(second, in: &links) } else { Self.remember(second, in: &taps) }
    return .carryOut
  }

  private static func verdict(on second: Decided, after first: Decided) -> Verdict {
    let isLeftToSecond = first.isIgnored || !first.hasRule && second.hasRule
    return isLeftToSecond ? .carryOut : .drop
  }

  @inline(__always) private static func remember(
    _ decided: consuming Decided, in list: inout [Decided]
  ) {
    if list.count == capacity { list.remove(at: 0) }
    list.append(decided)
  }

  private static func carries(_ tap: Decided, _ link: Decided) -> Bool {
    guard abs(tap.arrival.timeIntervalSince(link.arrival)) <= Timeouts.secondReport,
      link.event.urls.count == 1
    else { return false }
    let text = link.event.urls[0].normalLink
    return wasRedirected(tap, to: text) || tap.event.target?.normalLink == text
      || JSONValue.object(tap.event.userInfo).containsLink(text)
  }

  private static func wasRedirected(_ tap: Decided, to link: String) -> Bool {
    tap.redirects.contains { $0.target.normalLink == link }
  }
}

extension Decision {
  /// The action of `external()` is `ignore` too.
  package var doesNothing: Bool { action == .ignore && reason != .external }
}

extension JSONValue {
  /// Each service puts the link under a key of its own.
  fileprivate func containsLink(_ link: String) -> Bool {
    if let string { return string.normalLink == link }
    return (array ?? object?.values ?? []).contains { $0.containsLink(link) }
  }
}
