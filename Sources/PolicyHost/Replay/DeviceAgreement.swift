import PolicyText
import SceneCore

/// How often devices chose the window that the system stage predicts.
struct DeviceAgreement {
  private struct Counts {
    var agreed = 0
    /// The device took another of the candidates, which the model allows.
    var tie = 0
    var disagreed = 0

    var json: JSONObject {
      ["agreed": .integer(agreed), "tie": .integer(tie), "disagreed": .integer(disagreed)]
    }
    var cells: [String] { [agreed, tie, disagreed].map(String.init) }
  }

  private var all = Counts()
  private var reasons: [String: Counts] = [:]
  private var firstDisagreements: [String: SourcePlace] = [:]

  /// Counts `event` if it says what the device chose, and the system stage can be run without that.
  mutating func add(_ event: Event, router: Router) {
    // A window that the user opens is a `launch` too, and no condition is asked about it.
    guard event.kind != .launch || event.opened == nil,
      let predicted = try? router.prediction(for: event)
    else { return }
    let outcome: WritableKeyPath<Counts, Int>
    if let id = event.deliveredTo {
      // The model cannot be wrong about a scene that it was not told of.
      guard router.rank(of: id) != nil else { return }
      outcome =
        predicted.scene == id ? \.agreed : predicted.candidates.contains(id) ? \.tie : \.disagreed
    } else {
      let isSame =
        predicted.action == .open && predicted.configuration == event.opened?.configuration
      outcome = isSame ? \.agreed : \.disagreed
    }
    let reason = predicted.reason.rawValue
    all[keyPath: outcome] += 1
    reasons[reason, default: Counts()][keyPath: outcome] += 1
    if outcome == \.disagreed, firstDisagreements[reason] == nil {
      firstDisagreements[reason] = event.place
    }
  }

  private var byReason: [(key: String, value: Counts)] { reasons.sorted { $0.key < $1.key } }

  var json: JSONValue {
    var members = all.json
    members["reasons"] = .object(JSONObject(unique: byReason.map { ($0, .object($1.json)) }))
    return .object(members)
  }

  func lines(style: TextStyle) -> [String] {
    guard !reasons.isEmpty else { return [] }
    let place = firstDisagreements.isEmpty ? [] : ["first at"]
    var table = TextTable(
      header: ["predicted reason", "agreed", "tie", "disagreed"] + place, rightAligned: [1, 2, 3])
    for (reason, counts) in byReason {
      table.append([reason] + counts.cells + [firstDisagreements[reason]?.description ?? ""])
    }
    table.append(["all"] + all.cells)
    return ["", style("The device's choice, against the model's", .bold, .cyan)]
      + table.lines(style: style, indent: 2)
  }
}
