/// What one stage chose, and why.
public struct Choice: Sendable {
  // A router makes its usual choices once, so a decision costs a reference and no allocation.
  private final class Storage: Sendable {
    let action: Decision.Action
    let scene: String?
    let configuration: String?
    let reason: Decision.Reason
    let candidates: [String]
    let rank: Int?
    let candidateRanks: [Int]
    let scenes: [PreparedScene]

    init(
      _ action: Decision.Action, _ scene: String?, _ configuration: String?,
      _ reason: Decision.Reason, _ candidates: [String], _ rank: Int?, _ candidateRanks: [Int],
      _ scenes: [PreparedScene]
    ) {
      self.action = action
      self.scene = scene
      self.configuration = configuration
      self.reason = reason
      self.candidates = candidates
      self.rank = rank
      self.candidateRanks = candidateRanks
      self.scenes = scenes
    }
  }

  /// The names by which JSON, Lua and key paths know its parts.
  package enum Key: String, CaseIterable {
    case action, scene, configuration, reason, tie, candidates
  }

  package static let keys = Key.allCases.map(\.rawValue)

  private let storage: Storage

  package init(
    _ action: Decision.Action, scene: String? = nil, configuration: String? = nil,
    reason: Decision.Reason, candidates: [String] = [], rank: Int? = nil,
    candidateRanks: [Int] = [],
    among scenes: [PreparedScene] = []
  ) {
    storage = Storage(
      action, scene, configuration, reason, candidates, rank, candidateRanks, scenes)
  }

  /// What to do.
  public var action: Decision.Action { storage.action }
  /// The id of the scene to activate or close; nil for a scene that is not open yet.
  public var scene: String? { storage.scene }
  /// The configuration of that scene, or of the one to open.
  public var configuration: String? { storage.configuration }
  /// Why.
  public var reason: Decision.Reason { storage.reason }
  /// The ids of the scenes that qualified by `prefers` or `can`, frontmost first.
  public var candidates: [String] { storage.candidates }
  /// Whether several scenes qualified. Apple does not say which wins; the frontmost is given.
  public var isTie: Bool { storage.candidates.count > 1 }

  var hasScene: Bool { storage.scene != nil }

  /// The open scenes that it was chosen among, if it has a ``rank``.
  var scenes: [PreparedScene] { storage.scenes }
  /// The scene's place in that list, and the candidates'.
  package var rank: Int? { storage.rank }
  package var candidateRanks: [Int] { storage.candidateRanks }
}

extension Choice: Equatable {
  /// Whether two choices say the same.
  public static func == (left: Choice, right: Choice) -> Bool {
    left.action == right.action && left.reason == right.reason && left.scene == right.scene
      && left.configuration == right.configuration && left.candidates == right.candidates
  }
}
