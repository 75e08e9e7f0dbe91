import Foundation
import SceneCore

/// An event as the system reported it.
public struct IncomingEvent {
  /// What tells one tap on a notification from another. A cold tap can be reported twice.
  public struct TapID: Sendable, Hashable {
    private let request: String
    private let date: Date
    private let action: String

    /// Takes the request's `identifier`, the notification's `date` and the `actionIdentifier`.
    public init(request: String, date: Date, action: String) {
      self.request = request
      self.date = date
      self.action = action
    }
  }

  /// All but the event.
  struct Details {
    var original: Any?
    var tap: TapID?
    var error: Diagnostic?
    var hasTypedText = false
    var defaultAction: (@MainActor (SceneDestination) -> Void)?
  }

  /// What happened. The dispatcher replaces its `deliveredTo`, `opened` and `context`.
  public var event: Event
  /// One element or nil, since this is passed on many times and an `Any` is slow to copy.
  private(set) var storedDetails: [Details]?
  private(set) var isAnnouncement = false

  private var details: Details {
    get { storedDetails?[0] ?? Details() }
    set { storedDetails = [newValue] }
  }

  /// The system's own object, such as a `UNNotificationResponse`, which the handler gets back.
  public var original: Any? {
    get { storedDetails?[0].original }
    set { details.original = newValue }
  }

  /// Set for a tap on a notification, or on one of its actions.
  public var tap: TapID? {
    get { storedDetails?[0].tap }
    set { details.tap = newValue }
  }

  /// Why ``original`` could not be read. Such an event is reported, and not handed over.
  public var error: Diagnostic? {
    get { storedDetails?[0].error }
    set { details.error = newValue }
  }

  /// Whether ``original`` has text that the user typed, so that no equal event can stand for it.
  public var hasTypedText: Bool {
    get { storedDetails?[0].hasTypedText ?? false }
    set { details.hasTypedText = newValue }
  }

  /// Runs after the handler if no rule decides. An App Intent does its own navigation here.
  public var defaultAction: (@MainActor (SceneDestination) -> Void)? {
    get { storedDetails?[0].defaultAction }
    set { details.defaultAction = newValue }
  }

  /// Wraps an event.
  public init(_ event: Event, original: Any? = nil, tap: TapID? = nil, error: Diagnostic? = nil) {
    self.event = event
    guard original != nil || tap != nil || error != nil else { return }
    storedDetails = [Details(original: original, tap: tap, error: error)]
  }

  /// The news that the system is fetching an activity of this type, which is reported when it
  /// comes. It then counts as Handoff, unless the type is one of the system's own.
  public static func handoffWillArrive(type: String) -> IncomingEvent {
    var news = IncomingEvent(.activity(SceneActivity(type: type), isHandoff: isAppsOwn(type)))
    news.isAnnouncement = true
    return news
  }

  /// UIKit announces Spotlight's results, universal links and Siri's intents just as it does Handoff.
  private static func isAppsOwn(_ type: String) -> Bool {
    !type.hasPrefix("com.apple.") && !type.hasPrefix("NSUserActivityType")
      && (!type.hasSuffix("Intent") || type.contains("."))
  }
}
