import SceneCore

/// A ``SceneDispatcher`` that speaks in a policy's own screens and context.
///
/// ```swift
/// let dispatcher = ScreenDispatcher(Routing.self, context: { .init(user: account.user) }) {
///   screen, destination in navigator.show(screen.stack)
/// }
/// dispatcher.start()
/// dispatcher.show(.order(id: 7))
/// ```
///
/// `scene-policy export --to swift` writes `Routing`.
@MainActor public final class ScreenDispatcher<Routing: TypedRouting>: SceneDispatcher {
  /// Shows a screen in the destination's window, which is never nil.
  public typealias Handler = @MainActor (Routing.Screen, SceneDestination) -> Void

  /// Takes each destination that has no screen or no window: untyped data, an event that no rule
  /// decides, or work in the background. With nil, ``SceneDispatcher/onProblem`` hears of those
  /// that ask for something.
  public var onOtherDestination: (@MainActor (SceneDestination) -> Void)?

  private let screenHandler: Handler?

  /// Creates a dispatcher over any system. In an app, leave `system` out.
  ///
  /// - Parameters:
  ///   - routing: The generated type.
  ///   - system: The app's windows.
  ///   - context: The app's state, which is asked for each decision. With nil, events wait until a
  ///     window has a receiver, as `onScreen` gives it, and the rules see that one's.
  ///   - handler: Takes each screen, unless its window has a receiver of its own.
  public init(
    _ routing: Routing.Type, system: any SceneSystem,
    context: (@MainActor () -> Routing.Context)?, handler: Handler?
  ) {
    screenHandler = handler
    super.init(
      Routing.policy, system: system,
      ownContext: context.map { context in { @MainActor in context().contextData } })
  }

  /// Shows a screen for one of the app's own buttons or menu items.
  ///
  /// No rule is asked. While the screen's `requires` is false, it is held like any other event.
  ///
  /// - Parameters:
  ///   - screen: Where the user wants to go.
  ///   - id: The window in which they asked. With nil it is the frontmost.
  public func show(_ screen: Routing.Screen, from id: String? = nil) {
    send(.showing(screen.screenData), from: id)
  }

  override var hasHandler: Bool { screenHandler != nil }

  override func handle(_ destination: SceneDestination) -> Bool {
    // The same as `screen(of:)`, whose optional of a generic type takes Swift as long as the rest.
    if destination.snapshot != nil, let data = destination.data.flatMap(ScreenData.init) {
      do {
        let screen = try Routing.Screen(screenData: data)
        screenHandler?(screen, destination)
        return hasHandler
      } catch {
        // This build lacks the screen, so the data counts as untyped.
      }
    }
    guard let onOtherDestination else { return false }
    onOtherDestination(destination)
    return true
  }

  override func reasonForUntaken(_ destination: SceneDestination) -> ReasonToGiveUp {
    destination.screen(of: Routing.self) == nil ? .noScreen : .noReceiver
  }
}

extension SceneDestination {
  /// The screen to show in ``scene``. Nil if the data is no screen, or if there is no window.
  public func screen<Routing: TypedRouting>(of routing: Routing.Type) -> Routing.Screen? {
    snapshot == nil ? nil : Routing.Screen(data: data)
  }
}

extension Event {
  /// A held command is saved with its type, so later releases must know this one.
  private static let showingType = "scene-policy.show"

  /// The command for which ``ScreenDispatcher/show(_:from:)`` stands.
  package static func showing(_ screen: ScreenData) -> Event {
    .command(type: showingType, userInfo: screen.json.object ?? [:])
  }

  var isShowing: Bool { kind == .command && type == Self.showingType }
}
