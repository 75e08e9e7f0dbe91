import SceneCore

extension Diagnostic.Code {
  package static let invisibleCharacter = Self("invisible-character")
}

/// A value in a property list, with the key path that leads to it.
struct PlistNode {
  let value: PlistValue
  var path = ""
  var key = ""
  var keyOffset = 0

  /// As in a dictionary on a device, the last of a repeated key wins.
  subscript(key: String) -> PlistNode? {
    value.entries?.last { $0.key.hasSameBytes(as: key) }.map(child)
  }

  var members: [PlistNode] { (value.entries ?? []).map(child) }

  var elements: [PlistNode] {
    (value.elements ?? []).enumerated().map {
      PlistNode(value: $1, path: "\(path)[\($0)]", keyOffset: $1.offset)
    }
  }

  private func child(_ entry: PlistValue.Entry) -> PlistNode {
    let name = entry.key.shortened(to: 80)
    return PlistNode(
      value: entry.value, path: path.isEmpty ? name : "\(path).\(name)", key: entry.key,
      keyOffset: entry.keyOffset)
  }

  /// The key path for a message. Of a long one, the end matters most.
  var name: String {
    let scalars = path.unicodeScalars
    return "`\((scalars.count > 200 ? "…" + String(scalars.suffix(200)) : path).printable)`"
  }
}

/// A string of a property list with its variables expanded, and where it is.
struct PlistText: Sendable {
  let text: String
  let offset: Int
}

/// Takes typed values from a property list. A value of the wrong type is a finding, and absent.
struct PlistReader {
  let list: PropertyList
  let root: PlistNode
  private(set) var findings = Findings()
  private var settings: BuildSettings

  init(_ list: PropertyList, variables: [String: String]) throws(Diagnostic) {
    self.list = list
    settings = BuildSettings(variables)
    root = PlistNode(value: list.root)
    guard list.root.entries != nil else {
      throw list.diagnostic(
        .wrongType, "the top of this file must be a dictionary, not \(list.root.typeName)",
        severity: .error, at: list.root.offset,
        help: "is this the app's Info.plist or entitlements?")
    }
    for finding in list.findings { findings.add(finding.code) { finding } }
    var pending = [root]
    while let node = pending.popLast() {
      let members = node.members
      checkKeys(members)
      pending += (members + node.elements).filter { $0.value.scalar == nil }.reversed()
    }
  }

  mutating func report(
    _ code: Diagnostic.Code, _ message: @autoclosure () -> String,
    severity: Diagnostic.Severity = .warning, at node: PlistNode, atKey: Bool = true,
    help: @autoclosure () -> String
  ) {
    findings.add(code) { [list] in
      list.diagnostic(
        code, message(), severity: severity, at: atKey ? node.keyOffset : node.value.offset,
        help: help())
    }
  }

  /// With its build variables expanded.
  mutating func string(_ node: PlistNode?) -> String? {
    guard let node else { return nil }
    guard let text = node.value.string else { return wrongType(node, "a string") }
    return settings.expand(text)
  }

  mutating func text(_ node: PlistNode?) -> PlistText? {
    guard let node, let text = string(node) else { return nil }
    return PlistText(text: text, offset: node.value.offset)
  }

  /// Nil too when a variable with no value decides it.
  mutating func flag(_ node: PlistNode?) -> Bool? {
    guard let node else { return nil }
    if let flag = node.value.scalar?.bool { return flag }
    let written = node.value.scalar.map { $0.string ?? $0.description } ?? ""
    let text = settings.expand(written)
    guard !text.hasUnresolvedVariable else { return nil }
    let isOn = ["yes", "true", "1"].contains(text.asciiLowercased)
    guard isOn || ["no", "false", "0"].contains(text.asciiLowercased) else {
      return wrongType(node, "a boolean")
    }
    // A build variable and the OpenStep form can give nothing but a string.
    if list.form != .openStep, !written.hasUnresolvedVariable {
      report(
        .wrongType, "\(node.name) should be a boolean, not \(node.value.typeName)", at: node,
        atKey: false, help: "write `<\(isOn)/>`")
    }
    return isOn
  }

  mutating func dictionary(_ node: PlistNode?) -> PlistNode? {
    guard let node else { return nil }
    return node.value.entries != nil ? node : wrongType(node, "a dictionary")
  }

  mutating func array(_ node: PlistNode?) -> [PlistNode]? {
    guard let node else { return nil }
    return node.value.elements != nil ? node.elements : wrongType(node, "an array")
  }

  mutating func dictionaries(_ node: PlistNode?) -> [PlistNode] {
    (array(node) ?? []).compactMap { dictionary($0) }
  }

  mutating func strings(_ node: PlistNode?) -> [String] {
    (array(node) ?? []).compactMap { string($0) }.filter { !$0.isEmpty }
  }

  /// Where one string may stand for a list of one.
  mutating func oneOrMoreStrings(_ node: PlistNode?) -> [String] {
    node?.value.string == nil ? strings(node) : [string(node)].compactMap { $0 }
  }

  mutating func json(_ node: PlistNode) -> JSONValue { node.value.json { settings.expand($0) } }

  /// Reports keys that look like a slip for one of `known`. Apps and SDKs add keys of their own.
  mutating func checkSpelling(in node: PlistNode, of known: [String]) {
    for member in node.members where !known.contains(member.key) && !member.key.hasInvisibles {
      guard !member.key.contains("~"), let meant = Suggestion.closest(to: member.key, among: known),
        node[meant] == nil
      else { continue }
      report(
        .unknownKey, "iPadOS does not read \(member.name)", at: member,
        help: "did you mean \(meant.quoted)?")
    }
  }

  private mutating func checkKeys(_ members: [PlistNode]) {
    var seen = ByteTable()
    for (index, member) in members.enumerated() {
      if member.key.hasInvisibles {
        report(
          .invisibleCharacter,
          "the key \(member.name) holds an invisible character, so iPadOS does not recognize it",
          at: member, help: "type it again as \(member.key.withoutInvisibles.quoted)")
      }
      if let first = seen.insert(member.key, value: index) {
        report(
          .duplicateKey, "the key \(member.name) appears twice; its last value is used", at: member,
          help: Self.remedy(forRepeating: members[first].value, as: member.value))
      }
    }
  }

  /// Removing either of two lists would keep the fault: what only that one holds stays lost.
  private static func remedy(forRepeating first: PlistValue, as last: PlistValue) -> String {
    if first.json() == last.json() { return "remove one of them; they are the same" }
    guard first.scalar == nil, first.typeName == last.typeName else {
      return "remove the one that you do not mean"
    }
    let kept = Set(last.allStrings)
    let schemes = first.elements?.flatMap { $0["CFBundleURLSchemes"]?.allStrings ?? [] } ?? []
    let lost = (schemes.isEmpty ? first.allStrings : schemes).filter { !kept.contains($0) }
    let merge = "merge the two \(first.elements == nil ? "dictionaries" : "lists") under one key"
    guard !lost.isEmpty else { return merge }
    let more = lost.count > 4 ? " (and \(lost.count - 4) more)" : ""
    return "\(merge); as it is, the app loses \(lost.prefix(4).listed(joinedBy: "and"))\(more)"
  }

  /// The build setting, or the key of another file, that gave `node`.
  func origin(of node: PlistNode) -> String? { list.origin(at: node.keyOffset)?.name }

  /// A top-level key as an iPad reads it: its `~ipad` variant comes first.
  func setting(_ key: String) -> PlistNode? { root["\(key)~ipad"] ?? root[key] }

  private mutating func wrongType<Value>(_ node: PlistNode, _ expected: String) -> Value? {
    report(
      .wrongType, "\(node.name) must be \(expected), not \(node.value.typeName)", severity: .error,
      at: node, atKey: false, help: "make it \(expected); until then it counts as absent")
    return nil
  }
}

extension String {
  /// Without what cannot be seen in a key: zero-width characters, odd spaces, spaces at its ends.
  var withoutInvisibles: String {
    var scalars = unicodeScalars.filter { scalar in
      let isOddSpace = scalar != " " && scalar.properties.isWhitespace
      return !scalar.isUnprintable && !isOddSpace && !(0x200C...0x200D).contains(scalar.value)
    }[...].drop { $0 == " " }
    while scalars.last == " " { scalars.removeLast() }
    return String(scalars)
  }

  var hasInvisibles: Bool {
    utf8.contains { $0 <= 0x20 || $0 >= 0x7F } && !withoutInvisibles.hasSameBytes(as: self)
  }
}
