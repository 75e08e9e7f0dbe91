import Foundation
import SceneCore
import SceneDelivery

/// A device that runs the real dispatcher, for an app's tests. It needs no UIKit and never sleeps.
///
/// ```swift
/// let device = TestDevice(Routing.self, context: .init())
/// device.open("https://example.com/orders/7")
/// device.context.user = "u1"
/// #expect(device.shown == [.order(id: 7)])
/// ```
///
/// The app is not running at first, so the first event is a cold one. Each step takes a quarter of
/// a second on the ``TestSystem/clock``, or as long as the windows need to come to rest.
@MainActor public final class TestDevice<Screen, Context: TypedContext> {
  /// The windows and the clock.
  public let system: TestSystem
  /// The app's state. Setting it calls `contextDidChange()`.
  public var context: Context {
    didSet {
      dispatcher?.contextDidChange()
      system.settle()
    }
  }
  /// Nil while the app is not running.
  public private(set) var dispatcher: SceneDispatcher?
  /// Sets up each process's dispatcher, which is ready unless this says otherwise.
  public var onLaunch: (@MainActor (SceneDispatcher) -> Void)?
  /// Hears of each thing that is shown, so that the app's own navigation can be tested too.
  public var onShow: (@MainActor (Screen, SceneDestination) -> Void)?

  /// All that the app has been handed, with or without a window, oldest first.
  public private(set) var destinations: [SceneDestination] = []
  /// All that `onProblem` has heard, and each step that could not be taken.
  public private(set) var problems: [Diagnostic] = []

  private let policy: Policy
  private let read: (SceneDestination) -> Screen?

  private init(
    policy: Policy, context: Context, isPhone: Bool, read: @escaping (SceneDestination) -> Screen?
  ) {
    self.policy = policy
    self.context = context
    self.read = read
    system = TestSystem(supportsMultipleScenes: !isPhone && policy.app.supportsMultipleScenes)
  }

  /// Creates a device for generated screens. It is an iPad unless `isPhone` is set.
  public convenience init<Routing: TypedRouting>(
    _ routing: Routing.Type, context: Context, isPhone: Bool = false
  ) where Screen == Routing.Screen, Context == Routing.Context {
    self.init(policy: Routing.policy, context: context, isPhone: isPhone) { $0.screen(of: routing) }
  }

  /// Creates a device for any policy. What it shows is the data of its decisions.
  public convenience init(policy: Policy, context: Context = [:], isPhone: Bool = false)
  where Screen == JSONValue, Context == JSONObject {
    self.init(policy: policy, context: context, isPhone: isPhone) {
      $0.scene == nil ? nil : $0.data
    }
  }

  // MARK: What has happened

  /// What has been shown in any window, oldest first.
  public var shown: [Screen] { destinations.compactMap(read) }

  /// What has been shown in one window, oldest first.
  public func shown(in id: String) -> [Screen] {
    destinations.filter { $0.scene?.id == id }.compactMap(read)
  }

  /// The links that have gone to the browser: by `external()`, or as not associated with the app.
  public var browserLinks: [String] { system.browserLinks.map(\.absoluteString) }

  /// The events that the running app holds.
  public var heldEvents: [Event] { dispatcher?.heldEvents ?? [] }

  /// The running app's windows, frontmost first.
  public var windows: [OpenScene] { dispatcher?.scenes ?? [] }

  // MARK: Events

  /// The user taps the app's icon. The window is the one that `run` gives a `launch`.
  public func launch() {
    let scenes = runningDispatcher().scenes
    defer { system.settle() }
    do {
      system.present(window(by: try systemChoice(for: .launch, among: scenes), among: scenes))
    } catch {
      problems.append(error)
    }
  }

  /// The user taps a link in another app. One that a device might read otherwise adds a problem.
  public func open(_ link: String) {
    guard link.asLink.flatMap({ URL(string: $0) }) != nil else {
      return problems.append(Diagnostic(.invalidValue, "cannot open \(link.quoted): it is no URL"))
    }
    let event = Event(link: link)
    problems += event.warnings
    deliver(event)
  }

  /// The user taps a notification with this payload, or chooses one of its actions. The policy's
  /// `notification_actions` say which of those bring the app forward.
  public func tapNotification(_ payload: JSONObject, action: String? = nil) {
    let aps = payload["aps"]
    deliver(
      .notification(
        target: aps?["target-content-id"]?.string, category: aps?["category"]?.string,
        threadID: aps?["thread-id"]?.string, actionID: action, userInfo: payload))
  }

  /// The user chooses a quick action on the Home Screen.
  public func performQuickAction(_ type: String, userInfo: JSONObject = [:]) {
    deliver(.shortcut(type: type, userInfo: userInfo))
  }

  /// Any event comes, in the window that the system would choose. A `command` is the app's own.
  public func deliver(_ event: Event) {
    guard (event.onto ?? event.deliveredTo).map(isOpen) != false else { return }
    defer { system.settle() }
    do throws(Diagnostic) {
      // The app does not start for a link or a drop that is not its own.
      guard try systemChoice(for: event, among: [])?.action != .ignore else {
        if event.kind == .url, let url = event.urls.first.flatMap({ URL(string: $0) }) {
          system.openInBrowser(url) { _ in }
        }
        return
      }
      let dispatcher = runningDispatcher()
      if event.kind == .command {
        dispatcher.send(event)
      } else if let choice = try systemChoice(for: event, among: dispatcher.scenes) {
        let id = event.deliveredTo ?? window(by: choice, among: dispatcher.scenes)
        system.present(id, with: [IncomingEvent(event)])
      } else {
        dispatcher.receive(IncomingEvent(event), in: event.onto)
      }
    } catch {
      problems.append(error)
    }
  }

  // MARK: Time, the process and windows

  /// Lets time pass, whether or not the app is running.
  public func wait(seconds: TimeInterval) { system.clock.advance(by: seconds) }

  /// The system ends the app. The next event, or ``launch()``, starts it again.
  public func terminate() {
    system.terminate()
    dispatcher = nil
  }

  /// The user opens a further window, and this is its id. An iPhone has only its one.
  @discardableResult
  public func openWindow() -> String {
    let front = runningDispatcher().scenes.first?.id
    defer { system.settle() }
    return system.present(system.supportsMultipleScenes ? nil : front)
  }

  /// The user turns to a window.
  public func activateWindow(_ id: String) {
    guard isOpen(id) else { return }
    _ = runningDispatcher()
    system.present(id)
    system.settle()
  }

  /// The user closes a window.
  public func closeWindow(_ id: String) {
    guard isOpen(id) else { return }
    system.close(id)
    system.settle()
  }

  private func isOpen(_ id: String) -> Bool {
    if system.sessions.contains(where: { $0.id == id }) { return true }
    problems.append(Diagnostic(.sceneNotOpen, "no window \(id.quoted) is open"))
    return false
  }

  /// Nil for a new window. An iPhone has only its one.
  private func window(by choice: Choice?, among scenes: [OpenScene]) -> String? {
    system.supportsMultipleScenes ? choice?.scene : scenes.first?.id
  }

  /// Nil for an event that brings no window forward.
  private func systemChoice(for event: Event, among scenes: [OpenScene]) throws(Diagnostic)
    -> Choice?
  {
    guard event.onto == nil else { return nil }
    var event = event
    event.context = context.contextData
    // A prediction is made only for an event that a device has placed, and ignores that place.
    event.deliveredTo = ""
    return try Router(policy: dispatcher?.policy ?? policy, scenes: scenes).prediction(for: event)
  }

  private func runningDispatcher() -> SceneDispatcher {
    if let dispatcher { return dispatcher }
    let started = SceneDispatcher(
      policy: policy, system: system, context: { [weak self] in self?.context.contextData ?? [:] },
      handler: { [weak self] in self?.take($0) })
    started.onProblem = { [weak self] problem, _ in self?.problems.append(problem) }
    started.isReady = true
    dispatcher = started
    system.run(started)
    onLaunch?(started)
    return started
  }

  private func take(_ destination: SceneDestination) {
    destinations.append(destination)
    if let screen = read(destination) { onShow?(screen, destination) }
  }
}

extension TestDevice where Screen: TypedScreen {
  /// The app calls its dispatcher's `show(_:from:)`.
  public func show(_ screen: Screen, from id: String? = nil) {
    runningDispatcher().send(.showing(screen.screenData), from: id)
    system.settle()
  }
}
