/// Finds the user's values in a record, and replaces each. Links are taken apart, and so is JSON in
/// a string, so that what the policy spells out in them stays.
package struct UserValues {
  private let constants: PolicyConstants
  private let redaction: DecisionRecorder.Redaction
  /// Takes a string or a number.
  private let replace: (JSONValue) -> JSONValue
  /// Whether the part of the record at hand is redacted. Queries are, or are not, in every part.
  private var isCovered: Bool
  /// How many links and strings of JSON enclose the text at hand.
  private var depth = 0

  private static let greatestDepth = 4
  private static let apsFlags = ["content-available", "mutable-content", "content-changed"]

  package init(
    apartFrom constants: PolicyConstants, redaction: DecisionRecorder.Redaction = .all,
    replace: @escaping (JSONValue) -> JSONValue
  ) {
    self.constants = constants
    self.redaction = redaction
    self.replace = replace
    isCovered = redaction.contains(.otherValues)
  }

  package func replaced(in original: DecisionRecord) -> DecisionRecord {
    var record = original
    record.event = event(original.event)
    for (index, scene) in original.scenes.enumerated() {
      record.scenes[index].userInfo = object(scene.userInfo)
      record.scenes[index].activity = scene.activity.map(activity)
    }
    record.expected = original.expected.map(decision)
    return record
  }

  private func covering(_ part: DecisionRecorder.Redaction) -> UserValues {
    var copy = self
    copy.isCovered = redaction.contains(part)
    return copy
  }

  // MARK: A record's parts

  private func event(_ original: Event) -> Event {
    var event = original
    event.warnings = []
    event.target = original.target.map(text)
    event.urls = original.urls.map(text)
    event.type = original.type.map(text)
    event.category = original.category.map(text)
    event.threadID = original.threadID.map(text)
    event.tap(action: original.actionID.map(text))
    event.sourceApplication = original.sourceApplication.map(text)
    event.activity = original.givenActivity.map(activity)
    event.context = covering(.context).object(original.context)
    event.userInfo = object(original.userInfo)
    if let aps = original.userInfo["aps"]?.object { event.userInfo["aps"] = .object(self.aps(aps)) }
    for (index, item) in original.items.enumerated() {
      event.items[index].url = item.url.map(text)
      event.items[index].activity = item.activity.map(activity)
    }
    return event
  }

  private func aps(_ original: JSONObject) -> JSONObject {
    var aps = object(original)
    for key in Self.apsFlags where original[key]?.isSetFlag == true { aps[key] = original[key] }
    if Event.isForLiveActivity(original) { aps["event"] = original["event"] }
    if let alert = original["alert"] {
      let values = covering(.alertText)
      aps["alert"] = alert.object.map { .object(values.object($0)) } ?? values.value(alert)
    }
    return aps
  }

  private func activity(_ activity: SceneActivity) -> SceneActivity {
    SceneActivity(
      type: text(activity.type), target: activity.target.map(text), url: activity.url.map(text),
      title: activity.title.map(text), userInfo: object(activity.userInfo))
  }

  private func decision(_ original: JSONObject) -> JSONObject {
    var decision = original
    // Data may hold a value from any part.
    var values = self
    values.isCovered = true
    decision["data"] = original["data"].map(values.value)
    decision["also"] = original["also"]?.array.map { steps in
      .array(steps.map { .object(self.decision($0.object ?? [:])) })
    }
    return decision
  }

  // MARK: JSON

  /// The keys at the top are the app's own names. Deeper ones may be data, such as a user's id.
  private func object(_ members: JSONObject, isTop: Bool = true) -> JSONObject {
    JSONObject(merging: members.map { (isTop ? name($0.key) : text($0.key), value($0.value)) })
  }

  private func name(_ key: String) -> String {
    let isPlainName =
      key.utf8.count <= 32 && key.utf8.allSatisfy { $0.isASCIILetter || "_-.^[]".utf8.contains($0) }
    return isPlainName ? key : text(key)
  }

  private func value(_ value: JSONValue) -> JSONValue {
    switch value {
    case .null, .bool: return value
    case .string(let string): return .string(text(string))
    case .array(let elements): return .array(elements.map(self.value))
    case .object(let members): return .object(object(members, isTop: false))
    case .integer, .double, .bigInteger:
      let isConstant =
        value.double.map(constants.numbers.contains) == true && value.description.utf8.count < 16
        || constants.contains(value.description)
      return isCovered && !isConstant ? replace(value) : value
    }
  }

  // MARK: Text

  private func text(_ text: String) -> String {
    guard !text.isEmpty, !constants.contains(text) else { return text }
    guard depth < Self.greatestDepth else { return atom(text) }
    var inner = self
    inner.depth += 1
    if text.utf8.first == UInt8(ascii: "{") || text.utf8.first == UInt8(ascii: "["),
      let json = try? JSONValue(parsing: text)
    {
      let replaced = json.object.map { .object(inner.object($0)) } ?? inner.value(json)
      return replaced == json ? text : replaced.description
    }
    // A redirect drops the spaces round a link.
    let start = text.utf8.prefix(while: \.isJSONSpace).count
    let end = text.utf8.count - text.utf8.reversed().prefix(while: \.isJSONSpace).count
    return text.withBytes { bytes in
      guard start < end else { return text }
      return bytes.text(0..<start) + inner.link(bytes.part(start..<end))
        + bytes.text(end..<bytes.count)
    }
  }

  private func atom(_ text: String) -> String {
    guard isCovered, !text.isEmpty, !constants.contains(text) else { return text }
    guard let (prefix, suffix) = constants.affixes(of: text) else {
      return replace(.string(text)).string ?? text
    }
    let inner = text.withBytes { $0.text(prefix.utf8.count..<$0.count - suffix.utf8.count) }
    return prefix + (constants.contains(inner) ? inner : replace(.string(inner)).string ?? inner)
      + suffix
  }

  private func link(_ bytes: Bytes) -> String {
    let layout = URLLayout(bytes)
    // `name:password` would pass for a URL too.
    let isURL = layout.scheme.map {
      layout.authority != nil || constants.contains(bytes.text($0).asciiLowercased)
    }
    guard isURL ?? (layout.path.count < bytes.count) else {
      return bytes.text(bytes.indices).pieces(between: "/").map(atom).joined(separator: "/")
    }
    var link = layout.scheme.map { bytes.text(0..<$0.upperBound + 1) } ?? ""
    if let authority = layout.authority {
      let endOfName = layout.port.map { $0.lowerBound - 1 } ?? authority.upperBound
      let host = layout.host ?? endOfName..<endOfName
      let user = bytes.text(authority.lowerBound..<host.lowerBound).pieces(between: "@")
      link += "//" + user.dropLast().map { encoded($0, as: .host, atom) + "@" }.joined()
      link += (user.last ?? "") + self.host(bytes.text(host))
      link += bytes.text(host.upperBound..<(layout.port?.lowerBound ?? authority.upperBound))
      if let digits = layout.port { link += port(bytes.text(digits)) }
    }
    link += path(bytes.text(layout.path))
    if let query = layout.query { link += "?" + covering(.queryValues).items(bytes.text(query)) }
    if let fragment = layout.fragment {
      let (head, query) = bytes.text(fragment).cut(at: "?")
      link += "#" + (head.utf8.contains(UInt8(ascii: "=")) ? items(head) : path(head))
      if let query { link += "?" + items(query) }
    }
    return link
  }

  /// A domain that the policy names stays, but not a subdomain of it, which may be a user's name.
  private func host(_ written: String) -> String {
    let labels = written.percentDecoded.unicodeDomain.pieces(between: ".")
    let known = labels.indices.suffix(8).first {
      constants.contains(labels[$0...].joined(separator: "."))
    }
    guard let known else { return encoded(written, as: .host, atom) }
    guard known > 0, isCovered else { return written }
    return ([atom(labels[..<known].joined(separator: "."))] + labels[known...])
      .joined(separator: ".").punycoded.percentEncoded(as: .host)
  }

  /// In an app's own scheme any number may stand there, as in `shop://order:4711`.
  private func port(_ written: String) -> String {
    let isKnown = written.decimalValue.map {
      $0 == 80 || $0 == 443 || constants.numbers.contains(Double($0))
    }
    return isKnown == true ? written : atom(written)
  }

  private func path(_ written: String) -> String {
    written.pieces(between: "/").map { encoded($0, as: .segment, text) }.joined(separator: "/")
  }

  private func items(_ written: String) -> String {
    written.pieces(between: "&").map { item in
      guard case (let key, let value?) = item.cut(at: "="), !value.isEmpty else {
        return encoded(item, as: .query, atom)
      }
      return encoded(key, as: .queryItem, name) + "=" + encoded(value, as: .queryItem, text)
    }.joined(separator: "&")
  }

  /// A part that does not change keeps its spelling.
  private func encoded(_ written: String, as place: String.URLPlace, _ change: (String) -> String)
    -> String
  {
    let decoded = written.percentDecoded
    let changed = change(decoded)
    return changed.hasSameBytes(as: decoded) ? written : changed.percentEncoded(as: place)
  }
}
