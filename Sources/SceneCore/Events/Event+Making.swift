import Foundation

extension Event {
  private static func make(_ kind: Kind, _ fill: (inout Event) -> Void) -> Event {
    var event = Event(kind: kind)
    fill(&event)
    event.finishReading()
    return event
  }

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
      $0.target = target
      $0.category = category
      $0.threadID = threadID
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
    event.kind = .silent
    return event
  }

  /// A Home Screen quick action.
  public static func shortcut(type: String, target: String? = nil, userInfo: JSONObject = [:])
    -> Event
  {
    make(.shortcut) {
      $0.type = type
      $0.target = target
      $0.userInfo = userInfo
    }
  }

  /// An activity to continue, from Spotlight, Siri or Handoff. A universal link gives a `url` event.
  public static func activity(_ activity: SceneActivity, isHandoff: Bool = false) -> Event {
    make(.activity) {
      $0.activity = activity
      $0.isHandoff = isHandoff
    }
  }

  /// The app asks for a new window.
  public static func request(_ activity: SceneActivity? = nil) -> Event {
    make(.request) { $0.activity = activity }
  }

  /// The app asks with `UISceneSessionActivationRequest(role:)`, which an open scene may answer.
  public static func requestByRole(_ activity: SceneActivity? = nil) -> Event {
    make(.request) {
      $0.activity = activity
      $0.isByRole = true
    }
  }

  /// A notification that arrives while the app is in front, from the `userInfo` that UIKit gives.
  public static func arrival(userInfo: [AnyHashable: Any]) throws(Diagnostic) -> Event {
    var event = try notification(userInfo: userInfo)
    event.kind = .arrival
    return event
  }

  /// A notification that arrives while the app is in front, by the fields of its content.
  public static func arrival(
    target: String?, category: String? = nil, threadID: String? = nil, userInfo: JSONObject = [:]
  ) -> Event {
    var event = notification(
      target: target, category: category, threadID: threadID, userInfo: userInfo)
    event.kind = .arrival
    return event
  }

  /// One of the app's own commands. Set ``deliveredTo`` to the window that asks, if there is one.
  public static func command(type: String, target: String? = nil, userInfo: JSONObject = [:])
    -> Event
  {
    make(.command) {
      $0.type = type
      $0.target = target
      $0.userInfo = userInfo
    }
  }

  /// A link or a file to open.
  public static func url(_ url: URL, sourceApplication: String? = nil) -> Event {
    urls([url], sourceApplication: sourceApplication)
  }

  /// Several links or files to open at once. The first is the target.
  public static func urls(_ urls: [URL], sourceApplication: String? = nil) -> Event {
    make(.url) {
      $0.urls = urls.map(\.absoluteString)
      if let sourceApplication { $0.sourceApplication = sourceApplication }
    }
  }

  /// A drop onto the scene with the id `onto`, or with no id at the screen's edge.
  public static func drop(_ items: [DropItem], onto: String? = nil, isRestricted: Bool = false)
    -> Event
  {
    make(.drop) {
      $0.items = items
      $0.onto = onto
      $0.isRestricted = isRestricted
    }
  }

  /// An App Intent. Its type is the target unless it has a `contentIdentifier` of its own.
  public static func intent(type: String, target: String? = nil) -> Event {
    make(.intent) {
      $0.type = type
      $0.target = target
    }
  }

  /// An accepted CloudKit share.
  public static func cloudKitShare(_ url: URL) -> Event {
    make(.cloudKitShare) { $0.urls = [url.absoluteString] }
  }
}
