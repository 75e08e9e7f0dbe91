import SceneCore

/// An event and the windows that it meets: all that a decision rests on.
package struct Situation {
  package var event: Event
  /// Frontmost first.
  package var scenes: [OpenScene]
  /// The candidate that wins the system's tie, if not the frontmost.
  package var tieWinner: String?

  package init(event: Event, scenes: [OpenScene], tieWinner: String? = nil) {
    self.event = event
    self.scenes = scenes
    self.tieWinner = tieWinner
  }
}
