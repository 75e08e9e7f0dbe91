/// Something that can bring a window forward: a tapped notification, a link, a drop.
///
/// ```swift
/// var event = try Event.notification(userInfo: response.notification.request.content.userInfo)
/// event.deliveredTo = response.targetScene?.session.persistentIdentifier
/// ```
public struct Event: Sendable {
  /// What a link has, and what a dispatcher sets for each decision. The rest is not copied then.
  private struct Fields: Sendable {
    var target: String?
    var targetOrigin: TargetOrigin = .given
    var urls: [String] = []
    var deliveredTo: String?
    var opened: OpenedScene?
    var context = JSONObject()
    var warnings: [Diagnostic] = []
    var content = Content.blank
  }

  private struct Content: Sendable {
    /// Events share this one until they change it, which most links never do.
    static let blank = [Content()]

    var userInfo = JSONObject()
    var category: String?
    var threadID: String?
    var actionID: String?
    var isForeground: Bool?
    var type: String?
    var activity: SceneActivity?
    var sourceApplication: String?
    var items: [DropItem] = []
    var onto: String?
    var isRestricted = false
    var isHandoff = false
    var isByRole = false
    var origin: Event?
    var place = SourcePlace()
    var isTrial = false
  }

  /// Always one element, as `content` is. An event is large and often passed on, and an array is
  /// copied only when it changes.
  private var storage: [Fields]

  /// What happened.
  public package(set) var kind: Kind

  /// The target content identifier: the one string by which iPadOS picks a scene.
  public var target: String? {
    get { storage[0].target }
    set { storage[0].target = newValue }
  }

  /// The id of the scene that a device really chose. It replaces the system stage's own choice.
  public var deliveredTo: String? {
    get { storage[0].deliveredTo }
    set { storage[0].deliveredTo = newValue }
  }

  /// The window that a device made for this event, in place of ``deliveredTo``. Leave that window
  /// out of the open scenes: the rules then see what they saw in their tests.
  public var opened: OpenedScene? {
    get { storage[0].opened }
    set { storage[0].opened = newValue }
  }

  /// Whether there is an ``opened``, which is quicker to ask than to copy.
  package var wasOpenedFor: Bool { storage[0].opened != nil }

  /// The app's own state, such as accounts and settings, for rules to read.
  public var context: JSONObject {
    get { storage[0].context }
    set { storage[0].context = newValue }
  }

  /// A notification's payload, or any other event's `userInfo`.
  public package(set) var userInfo: JSONObject {
    get { storage[0].content[0].userInfo }
    set { storage[0].content[0].userInfo = newValue }
  }

  /// A notification's category.
  public package(set) var category: String? {
    get { storage[0].content[0].category }
    set { storage[0].content[0].category = newValue }
  }

  /// A notification's `thread-id`.
  public package(set) var threadID: String? {
    get { storage[0].content[0].threadID }
    set { storage[0].content[0].threadID = newValue }
  }

  /// The notification action that was tapped; nil for a plain tap.
  public private(set) var actionID: String? {
    get { storage[0].content[0].actionID }
    set { storage[0].content[0].actionID = newValue }
  }

  /// Whether that action brings the app forward. With nil, the policy's `notification_actions` say.
  public var isForeground: Bool? {
    get { storage[0].content[0].isForeground }
    set { storage[0].content[0].isForeground = newValue }
  }

  /// A shortcut's, an intent's or a command's type.
  public package(set) var type: String? {
    get { storage[0].content[0].type }
    set { storage[0].content[0].type = newValue }
  }

  /// The text of each URL to open.
  public package(set) var urls: [String] {
    get { storage[0].urls }
    set { storage[0].urls = newValue }
  }

  /// The activity to continue, or to open a window for. A universal link comes in one too.
  public package(set) var activity: SceneActivity? {
    get { storage[0].content[0].activity ?? browsingActivity }
    set { storage[0].content[0].activity = newValue }
  }

  /// The bundle id of the app that sent a URL.
  public package(set) var sourceApplication: String? {
    get { storage[0].content[0].sourceApplication }
    set { storage[0].content[0].sourceApplication = newValue }
  }

  /// What was dropped.
  public package(set) var items: [DropItem] {
    get { storage[0].content[0].items }
    set { storage[0].content[0].items = newValue }
  }

  /// The id of the scene that it was dropped onto; nil at the screen's edge.
  public package(set) var onto: String? {
    get { storage[0].content[0].onto }
    set { storage[0].content[0].onto = newValue }
  }

  /// Whether the drag was restricted to the app.
  public package(set) var isRestricted: Bool {
    get { storage[0].content[0].isRestricted }
    set { storage[0].content[0].isRestricted = newValue }
  }

  /// Whether the activity or the link came by Handoff.
  public package(set) var isHandoff: Bool {
    get { storage[0].content[0].isHandoff }
    set { storage[0].content[0].isHandoff = newValue }
  }

  /// Whether a request names only a role, so that the scenes' conditions are asked first.
  public package(set) var isByRole: Bool {
    get { storage[0].content[0].isByRole }
    set { storage[0].content[0].isByRole = newValue }
  }

  /// The event that a redirect started from; nil unless a redirect made this one.
  package var origin: Event? {
    get { storage[0].content[0].origin }
    set { storage[0].content[0].origin = newValue }
  }

  package var warnings: [Diagnostic] {
    get { storage[0].warnings }
    set { storage[0].warnings = newValue }
  }

  var hasWarnings: Bool { !storage[0].warnings.isEmpty }

  package var targetOrigin: TargetOrigin {
    get { storage[0].targetOrigin }
    set { storage[0].targetOrigin = newValue }
  }

  package var place: SourcePlace {
    get { storage[0].content[0].place }
    set { storage[0].content[0].place = newValue }
  }

  /// Whether it is decided only to try a record's stand-ins, so that `print` stays quiet.
  package var isTrial: Bool {
    get { storage[0].content[0].isTrial }
    set { storage[0].content[0].isTrial = newValue }
  }

  package init(kind: Kind) {
    self.kind = kind
    storage = [Fields()]
  }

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

  package var systemStep: Kind.SystemStep {
    guard staysInBackground else { return kind.systemStep(byRole: kind == .request && isByRole) }
    return .background(isDismissal ? .dismissed : .action)
  }

  /// This event with what a dispatcher knows better than its maker, and with no ``opened``.
  @_optimize(speed)
  package func with(context: consuming JSONObject, deliveredTo: consuming String?) -> Event {
    let fields = Fields(
      target: target, targetOrigin: targetOrigin, urls: urls, deliveredTo: deliveredTo,
      context: context, warnings: warnings, content: storage[0].content)
    return Event(kind: kind, storage: [fields])
  }

  private init(kind: Kind, storage: [Fields]) {
    self.kind = kind
    self.storage = storage
  }

  /// Takes the target from the event's other parts, unless it has one.
  package mutating func deriveTarget() {
    guard target == nil else { return }
    let given = storage[0].content[0].activity
    if let text = given?.target {
      setTarget(text, from: .activityTarget)
    } else if let text = given?.url, kind != .url {
      setTarget(text, from: .activityURL)
    } else if let text = urls.first {
      setTarget(text, from: .url)
    } else if kind == .intent {
      setTarget(type, from: .intentType)
    }
  }

  private mutating func setTarget(_ text: String?, from origin: TargetOrigin) {
    target = text
    targetOrigin = origin
  }

  /// The activity that it was made with, which a plain universal link needs none of.
  package var givenActivity: SceneActivity? { storage[0].content[0].activity }

  /// UIKit reports a plain tap as an action too; rules see none.
  package mutating func tap(action: String?) {
    actionID = action == "com.apple.UNNotificationDefaultActionIdentifier" ? nil : action
  }

  /// Whether the user cleared a notification, which brings no window up.
  package var isDismissal: Bool { actionID == Self.dismissalActionID }

  package static let dismissalActionID = "com.apple.UNNotificationDismissActionIdentifier"

  /// Whether it is a dismissal, or an action that does not bring the app forward. Nobody has then
  /// asked to go anywhere.
  @inline(__always) package var staysInBackground: Bool { kind == .notification && isUnseenAction }

  private var isUnseenAction: Bool { actionID != nil && (isDismissal || isForeground == false) }

  /// Sets the target, in the payload too if there is one, so that rules see no other.
  package mutating func retarget(to text: String) {
    setTarget(text, from: .option)
    guard kind.isPush, var aps = userInfo["aps"]?.object else { return }
    aps["target-content-id"] = .string(text)
    userInfo["aps"] = .object(aps)
  }
}
