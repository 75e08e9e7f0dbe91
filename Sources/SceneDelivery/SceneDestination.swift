import SceneCore

/// Something for the app to show in a window, or to do without one.
///
/// ```swift
/// guard let scene = destination.scene else { return work(on: destination.data) }
/// navigators[scene.id]?.show(destination.data)
/// ```
///
/// An event gives one for each of its rule's decisions, apart from `ignore`, `close` and `hold`.
public struct SceneDestination {
  /// The window to show it in, which is connected. Nil for work in the background.
  public var scene: OpenScene? { snapshot?.scene }
  /// The data of this decision; nil if the rule gave none, or no rule decided.
  public let data: JSONValue?
  /// The event, with the `context` that the rules saw.
  public let event: Event
  /// The whole decision. It is always there, since an event that has none is not handed over.
  public let decision: Decision?
  /// The system's own object, such as a `UIOpenURLContext` or a `CKShare.Metadata`. Nil for an
  /// event that was held in an earlier process.
  public var original: Any? { details?[0].original }
  /// Whether ``scene`` stands in for a window that the system would not give.
  public let isFallback: Bool
  let snapshot: SceneSnapshot?
  let details: [IncomingEvent.Details]?
  let completion: Completion?

  /// Keeps the system's completion handler waiting until you call the result, so that the app is
  /// not suspended during asynchronous work. It waits at most 25 seconds from the event's arrival.
  @MainActor public func postponeCompletion() -> @MainActor () -> Void {
    completion?.postpone()
    return { [completion] in completion?.call(isHandled: true) }
  }

  /// Whether nothing is lost if the app never sees it: nobody asked for more than the system or the
  /// dispatcher has done already.
  var needsNoHandling: Bool {
    guard data == nil else { return false }
    if [.launch, .arrival, .request].contains(event.kind) || event.isDismissal { return true }
    guard event.kind == .command || event.kind == .shortcut, scene != nil, let rule = decision?.rule
    else { return false }
    // The rule has only chosen a window, unless it redirected to a link that no rule took.
    return decision?.via.last?.rule != rule
  }
}

/// Shows the destinations of one window. See ``SceneDispatcher/setReceiver(_:ofScene:)``.
@MainActor public protocol SceneDestinationReceiver: AnyObject {
  /// Shows `destination` in this object's window.
  func show(_ destination: SceneDestination)
  /// Whether it can show `destination`. If not, the dispatcher's own handlers get it.
  func canShow(_ destination: SceneDestination) -> Bool
  /// Hears that an event for this window has been held, each time that it is decided so.
  func didHold(_ event: Event)
  /// The app's state, for the rules to see in place of the dispatcher's own `context`.
  var routingContext: JSONObject? { get }
}

extension SceneDestinationReceiver {
  /// Takes every destination.
  public func canShow(_ destination: SceneDestination) -> Bool { true }
  /// Does nothing.
  public func didHold(_ event: Event) {}
  /// Nil, which leaves it to the dispatcher.
  public var routingContext: JSONObject? { nil }
}
