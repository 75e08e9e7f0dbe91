/// What can be worked out before any event about a rule, for one pattern of its route.
final class RulePlan: Sendable {
  /// A member of a flat `data` table.
  private struct Member {
    enum Source {
      case constant
      case part(IdentifierLayout.Part)
      case capture(RoutePattern.Capture.Source)

      init(_ capture: RoutePattern.Capture.Source?) {
        switch capture {
        case .host: self = .part(.host)
        case .segment(let index): self = .part(.segment(index))
        case let other?: self = .capture(other)
        case nil: self = .constant
        }
      }
    }

    let key: String
    let source: Source
    var constant = JSONValue.null
  }

  let name: String
  let captures: [RoutePattern.Capture]
  /// Whether the rule is one decision that cannot pass, and that reads nothing but the target.
  let isDirect: Bool
  /// That decision, with no data.
  let directive: Directive
  let verb: Directive.Verb
  /// Empty if the data is constant.
  private let members: [Member]
  private let constantData: JSONValue
  /// The extent of the data, apart from what the target gives.
  private let size: Int
  private let depth: Int
  /// Whether `data` needs the target taken apart.
  var readsTarget: Bool { !members.isEmpty }

  init(_ rule: Rule, pattern: RoutePattern?) {
    name = rule.name
    captures = pattern?.captures ?? []
    var given = Directive(.redirect)
    if case .constant(let directives) = rule.body, directives.count == 1 { given = directives[0] }
    let flat = Self.members(of: given.data, captures)
    isDirect = given.argument.isConstant && !given.mayPass && (given.data.isConstant || flat != nil)
    (directive, verb) = (Directive(given.verb, given.argument), given.verb)
    (members, constantData) = (flat ?? [], given.data.constant ?? .null)
    let text = given.verb.argument == .why ? given.argument.constant?.extent.size ?? 0 : 0
    let extent =
      flat != nil
      ? (size: 2, depth: 1) : given.data.isNull ? (size: 0, depth: 0) : constantData.extent
    (size, depth) = (text + extent.size, extent.depth)
  }

  private static func members(of data: Template, _ captures: [RoutePattern.Capture]) -> [Member]? {
    guard case .object(let given) = data else { return nil }
    var members: [Member] = []
    members.reserveCapacity(given.count)
    for member in given {
      switch member.value {
      case .value(let value) where value.extent.depth == 0:
        members.append(Member(key: member.key, source: .constant, constant: value))
      case .field(let path):
        switch path.reading {
        case .part(let part): members.append(Member(key: member.key, source: .part(part)))
        case .param(let name):
          let source = captures.first { $0.name == name }?.source
          members.append(Member(key: member.key, source: Member.Source(source)))
        default: return nil
        }
      default: return nil
      }
    }
    return members
  }

  /// A direct rule's data, as `Template.filled` would give it; nil if it passes a limit.
  @inline(__always)
  func data(from target: Bytes?, _ layout: IdentifierLayout, limits: Limits)
    -> JSONValue?
  {
    guard depth <= limits.depth else { return nil }
    guard !members.isEmpty else { return size <= limits.dataSize ? constantData : nil }
    var size = size
    var values: [JSONObject.Member] = []
    values.reserveCapacity(members.count)
    members.withUnsafeBufferPointer { members in
      for index in 0..<members.count {
        var value = JSONValue.null
        switch members[index].source {
        case .constant: value = members[index].constant
        case .part(let part): if let target { value = JSONValue(layout.string(part, in: target)) }
        case .capture(let source): if let target { value = source.value(in: target, layout) }
        }
        switch value {
        case .null: continue
        case .string(let text), .bigInteger(let text): size &+= text.utf8.count &+ 2
        default: size &+= 1
        }
        size &+= members[index].key.utf8.count &+ 4
        values.append(JSONObject.Member(key: members[index].key, value: value))
      }
    }
    return size <= limits.dataSize ? .object(JSONObject(members: values)) : nil
  }
}

/// What is left to test of a pattern once the index has matched its literals.
struct RouteRemainder {
  private var leastSegments: UInt8 = 0
  /// A bit for each segment that must be a number.
  private var integers: UInt8 = 0

  /// Nil if the index cannot tell enough.
  init?(_ pattern: RoutePattern) {
    switch pattern.head {
    case .anyTarget, .hosted(_, .oneOf): break
    case .hosted, .hostless: return nil
    }
    guard pattern.segments.count <= UInt8.bitWidth else { return nil }
    leastSegments = UInt8(pattern.segments.count)
    for case .integer(let index) in pattern.captures.lazy.map(\.source) { integers |= 1 << index }
  }

  /// Whether the pattern is sure to match. If not, it may all the same.
  @inline(__always)
  func isMet(by target: Bytes, _ layout: IdentifierLayout) -> Bool {
    guard layout.hasOnlyPlainSegments, layout.segmentCount >= leastSegments else { return false }
    var left = integers
    while left != 0 {
      guard let range = layout.segment(left.trailingZeroBitCount, in: target),
        target.part(range).decimalValue != nil
      else { return false }
      left &= left &- 1
    }
    return true
  }
}
