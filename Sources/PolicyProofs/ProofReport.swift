import PolicyText
import SceneCore

extension Diagnostic.Code {
  package static let tie = Self("tie")
  package static let shadowedRule = Self("shadowed-rule")
  package static let unreachableScene = Self("unreachable-scene")
  package static let deadCondition = Self("dead-condition")
  package static let brokenLink = Self("broken-link")
  package static let changed = Self("changed")
}

/// What `verify` or `diff` found, and what it could not settle.
package struct ProofReport {
  package struct Entry {
    package var diagnostic: Diagnostic
    /// An event that shows it, which the engine has confirmed.
    package var witness: Event?
    /// More keys for JSON.
    package var details: JSONObject
    /// More lines for text, by their labels.
    package var lines: [(label: String, text: String)]

    package init(
      _ diagnostic: Diagnostic, witness: Event? = nil, details: JSONObject = [:],
      lines: [(label: String, text: String)] = []
    ) {
      self.diagnostic = diagnostic
      self.witness = witness
      self.details = details
      self.lines = lines
    }
  }

  /// Steps of search for one question, unless the user gives another number.
  package static let standardBudget = 8_000_000

  package var findings: [Entry] = []
  package var notes: [Entry] = []
  package var unknown: [Entry] = []
  /// Whether a function may keep events from a later rule, of which `verify` then claims nothing.
  package var hasRulesBehindFunctions = false

  /// For `verify`: the situations in which it saw each rule decide, and each scene open.
  var evidence: [Situation] = []

  package var isProved: Bool { findings.isEmpty && unknown.isEmpty }

  package var json: JSONObject {
    [
      "version": .integer(JSONOutput.version), "findings": .array(findings.map(\.json)),
      "unknown": .array(unknown.map(\.json)), "notes": .array(notes.map(\.json)),
    ]
  }

  /// Each entry, and a blank line after it.
  package func lines(style: TextStyle) -> [String] {
    findings.flatMap { $0.text(style("\($0.diagnostic.code.rawValue):", .bold, .red), style) }
      + unknown.flatMap { $0.text(style("unknown:", .bold, .yellow), style) }
      + notes.flatMap { $0.text(style("note:", .bold, .cyan), style) }
  }

  /// "2 findings, 1 unknown".
  ///
  /// - Parameter none: What to say in place of a count of zero.
  package func tally(calling finding: String, none: String) -> String {
    let counts = [
      findings.isEmpty ? none : findings.count.counting(finding),
      unknown.isEmpty ? nil : "\(unknown.count) unknown",
      notes.isEmpty ? nil : notes.count.counting("note"),
    ]
    return counts.compactMap { $0 }.joined(separator: ", ")
  }

  /// Adds a finding, or a note if the diagnostic is one.
  mutating func add(
    _ diagnostic: Diagnostic, witness: Event? = nil, details: JSONObject = [:],
    lines: [(label: String, text: String)] = []
  ) {
    let entry = Entry(diagnostic, witness: witness, details: details, lines: lines)
    if diagnostic.severity == .note { notes.append(entry) } else { findings.append(entry) }
  }

  /// - Parameter question: What is not known, as in "whether `A` and `B` tie".
  mutating func addUnknown(
    _ code: Diagnostic.Code, _ question: String, _ obstacle: Obstacle, at place: SourcePlace
  ) {
    let diagnostic = Diagnostic(
      code, "\(question): \(obstacle.cause)", severity: .warning,
      at: obstacle.place.file == nil ? place : obstacle.place, help: obstacle.help)
    guard !unknown.contains(where: { $0.diagnostic == diagnostic }) else { return }
    unknown.append(Entry(diagnostic))
  }
}

extension ProofReport.Entry {
  /// Adds the windows that the witness needs.
  mutating func show(_ scenes: [OpenScene]) {
    let list = scenes.briefJSON
    details["scenes"] = list
    lines.insert(("scenes", scenes.isEmpty ? "none open" : list.description), at: 0)
  }

  fileprivate var json: JSONValue {
    var members = diagnostic.json.object ?? [:]
    members["witness"] = witness?.json ?? .null
    return .object(details.overlaying(members))
  }

  fileprivate func text(_ label: String, _ style: TextStyle) -> [String] {
    let place = diagnostic.file == nil ? "" : style("\(diagnostic.location):", .bold) + " "
    var rows = lines
    if let witness { rows.insert(("witness", witness.json.description), at: 0) }
    if let help = diagnostic.help { rows.append(("help", help)) }
    return ["\(place)\(label) \(style(diagnostic.message, .bold))"]
      + rows.map { "  \(style("\($0.label):", .cyan)) \(style($0.text))" } + [""]
  }
}

extension Event {
  /// "the target `notes://doc/7`", for messages.
  package var targetPhrase: String {
    target.map { $0.isEmpty ? "the empty target" : "the target \($0.quoted)" }
      ?? "an event with no target"
  }
}
