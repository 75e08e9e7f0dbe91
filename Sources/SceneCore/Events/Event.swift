import Foundation

/// Something that can bring a window forward: a tapped notification, a link, a drop.
///
/// ```swift
/// var event = try Event.notification(userInfo: response.notification.request.content.userInfo)
/// event.deliveredTo = response.targetScene?.session.persistentIdentifier
/// ```
public struct Event: Sendable {
  // What every decision reads comes first, to share a cache line.

  /// What happened.
  public package(set) var kind: Kind
  /// The target content identifier: the one string by which iPadOS picks a scene.
  public var target: String?
  /// The id of the scene that a device really chose. It replaces the system stage's own choice.
  public var deliveredTo: String?
  /// The window that a device made for this event, in place of ``deliveredTo``. Leave that window
  /// out of the open scenes: the rules then see what they saw in their tests.
  public var opened: OpenedScene?
  package var warnings: [Diagnostic] = []
  /// The app's own state, such as accounts and settings, for rules to read.
  public var context = JSONObject()
  /// A notification's payload, or any other event's `userInfo`.
  public package(set) var userInfo = JSONObject()
  /// A notification's category.
  public package(set) var category: String?
  /// A notification's `thread-id`.
  public package(set) var threadID: String?
  /// The notification action that was tapped; nil for a plain tap.
  public private(set) var actionID: String?
  /// A shortcut's, an intent's or a command's type.
  public package(set) var type: String?
  /// The text of each URL to open.
  public package(set) var urls: [String] = []
  /// The activity to continue, or to open a window for.
  public package(set) var activity: Activity?
  /// The bundle id of the app that sent a URL.
  public package(set) var sourceApplication: String?
  /// What was dropped.
  public package(set) var items: [DropItem] = []
  /// The id of the scene that it was dropped onto; nil at the screen's edge.
  public package(set) var onto: String?
  /// Whether the drag was restricted to the app.
  public package(set) var isRestricted = false
  /// Whether the activity came by Handoff.
  public package(set) var isHandoff = false
  /// Whether a request names only a role, so that the scenes' conditions are asked first.
  public package(set) var isByRole = false
  /// Nil unless a redirect made this event.
  package var origin: Origin?
  package var targetOrigin = TargetOrigin.given
  package var place = SourcePlace()
  /// Set only while a record is made or audited.
  package var tracker: ReadTracker?

  package init(kind: Kind) { self.kind = kind }

  package init(kind: Kind, target: String?) {
    self.init(kind: kind)
    self.target = target
  }

  /// Where the target came from, as an explanation puts it.
  package enum TargetOrigin: String, Sendable {
    case given = "the event's `target`"
    case option = "`--target`"
    case push = "`aps.target-content-id`"
    case activityTarget = "the activity's `target`"
    case activityURL = "the activity's `url`"
    case url = "the URL"
    case intentType = "the intent's `type`"
  }

  package var systemStep: Kind.SystemStep { kind.systemStep(byRole: isByRole) }

  /// Takes the target from the event's other parts, unless it has one.
  package mutating func deriveTarget() {
    guard target == nil else { return }
    if let text = activity?.target {
      (target, targetOrigin) = (text, .activityTarget)
    } else if let text = activity?.url {
      (target, targetOrigin) = (text, .activityURL)
    } else if let text = urls.first {
      (target, targetOrigin) = (text, .url)
    } else if kind == .intent {
      (target, targetOrigin) = (type, .intentType)
    }
  }

  /// UIKit reports a plain tap as an action too; rules see none.
  package mutating func tap(action: String?) {
    actionID = action == "com.apple.UNNotificationDefaultActionIdentifier" ? nil : action
  }

  /// Whether the user cleared a notification, which brings no window up.
  package var isDismissal: Bool { actionID == "com.apple.UNNotificationDismissActionIdentifier" }

  /// Sets the target, in the payload too if there is one, so that rules see no other.
  package mutating func retarget(to text: String) {
    (target, targetOrigin) = (text, .option)
    guard kind.isPush, var aps = userInfo["aps"]?.object else { return }
    aps["target-content-id"] = .string(text)
    userInfo["aps"] = .object(aps)
  }

  /// Makes a payload one of the kinds that nobody taps.
  package mutating func turnPush(into kind: Kind) {
    self.kind = kind
    warnings.removeAll { $0.code == .nothingToTap || $0.code == .liveActivity }
  }

  private static func make(_ kind: Kind, _ fill: (inout Event) -> Void) -> Event {
    var event = Event(kind: kind)
    fill(&event)
    event.deriveTarget()
    return event
  }
}

extension Event {
  /// The app was opened from its icon.
  public static var launch: Event { Event(kind: .launch) }

  /// A push, from the `userInfo` that UIKit hands the app. It is silent if there is nothing to tap.
  ///
  /// - Parameters:
  ///   - userInfo: The payload, with its `aps` dictionary.
  ///   - actionID: The response's `actionIdentifier`. The default action counts as a plain tap.
  public static func notification(userInfo: [AnyHashable: Any], actionID: String? = nil)
    throws(Diagnostic) -> Event
  {
    try Event(payload: JSONNode(.object(JSONObject(userInfo: userInfo))), actionID: actionID)
  }

  /// A notification by the fields of its content, as for a local one.
  public static func notification(
    target: String?, category: String? = nil, threadID: String? = nil, actionID: String? = nil,
    userInfo: JSONObject = [:]
  ) -> Event {
    make(.notification) {
      ($0.target, $0.category, $0.threadID) = (target, category, threadID)
      $0.userInfo = userInfo
      $0.tap(action: actionID)
    }
  }

  /// A push that wakes the app with no tap, even if it also shows an alert.
  public static func silent(userInfo: JSONObject) -> Event {
    var event: Event
    do {
      event = try Event(payload: JSONNode(.object(userInfo)))
    } catch {
      // It has arrived, whatever is wrong with its `aps`.
      event = notification(target: nil, userInfo: userInfo)
      event.warnings = [error]
      event.warnings[0].severity = .warning
    }
    event.turnPush(into: .silent)
    return event
  }

  /// A Home Screen quick action.
  public static func shortcut(type: String, target: String? = nil, userInfo: JSONObject = [:])
    -> Event
  {
    make(.shortcut) { ($0.type, $0.target, $0.userInfo) = (type, target, userInfo) }
  }

  /// An activity to continue, from Spotlight, Siri or Handoff.
  public static func activity(_ activity: Activity, isHandoff: Bool = false) -> Event {
    make(.activity) { ($0.activity, $0.isHandoff) = (activity, isHandoff) }
  }

  /// The app asks for a new window.
  public static func request(_ activity: Activity? = nil) -> Event {
    make(.request) { $0.activity = activity }
  }

  /// The app asks with `UISceneSessionActivationRequest(role:)`, which an open scene may answer.
  public static func requestByRole(_ activity: Activity? = nil) -> Event {
    make(.request) { ($0.activity, $0.isByRole) = (activity, true) }
  }

  /// A notification that arrives while the app is in front, from the `userInfo` that UIKit gives.
  public static func arrival(userInfo: [AnyHashable: Any]) throws(Diagnostic) -> Event {
    var event = try notification(userInfo: userInfo)
    event.turnPush(into: .arrival)
    return event
  }

  /// A notification that arrives while the app is in front, by the fields of its content.
  public static func arrival(
    target: String?, category: String? = nil, threadID: String? = nil, userInfo: JSONObject = [:]
  ) -> Event {
    var event = notification(
      target: target, category: category, threadID: threadID, userInfo: userInfo)
    event.turnPush(into: .arrival)
    return event
  }

  /// One of the app's own commands. Set ``deliveredTo`` to the window that asks, if there is one.
  public static func command(type: String, target: String? = nil, userInfo: JSONObject = [:])
    -> Event
  {
    make(.command) { ($0.type, $0.target, $0.userInfo) = (type, target, userInfo) }
  }

  /// A link or a file to open.
  public static func url(_ url: URL, sourceApplication: String? = nil) -> Event {
    urls([url], sourceApplication: sourceApplication)
  }

  /// Several links or files to open at once. The first is the target.
  public static func urls(_ urls: [URL], sourceApplication: String? = nil) -> Event {
    make(.url) { ($0.urls, $0.sourceApplication) = (urls.map(\.absoluteString), sourceApplication) }
  }

  /// A drop onto the scene with the id `onto`, or with no id at the screen's edge.
  public static func drop(_ items: [DropItem], onto: String? = nil, isRestricted: Bool = false)
    -> Event
  {
    make(.drop) { ($0.items, $0.onto, $0.isRestricted) = (items, onto, isRestricted) }
  }

  /// An App Intent. Its type is the target unless it has a `contentIdentifier` of its own.
  public static func intent(type: String, target: String? = nil) -> Event {
    make(.intent) { ($0.type, $0.target) = (type, target) }
  }

  /// An accepted CloudKit share.
  public static func cloudKitShare(_ url: URL) -> Event {
    make(.cloudKitShare) { $0.urls = [url.absoluteString] }
  }
}
