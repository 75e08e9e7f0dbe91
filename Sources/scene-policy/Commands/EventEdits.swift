import PolicyHost

extension Diagnostic.Code {
  static let unusedOption = Self("unused-option")
}

/// The options of `run` that make an event, or amend those that it reads.
struct EventEdits {
  static let options: [Option] = [
    .value("target", "ID", help: "Set the target; alone, make a notification"),
    .value("url", "URL", help: "Make a URL event, or set the URL of those read"),
    .value("shortcut", "TYPE", help: "Make a shortcut event, or set the type of those read"),
    .value("action-id", "ID", help: "Tap this action of a notification"),
    .context,
  ]

  private let target: String?
  private let url: String?
  private let shortcut: App.Shortcut?
  private let actionID: String?
  private let context: JSONObject?

  init(_ arguments: Arguments, app: App) throws(Diagnostic) {
    target = arguments.value("target")
    url = arguments.value("url")
    shortcut = arguments.value("shortcut").map { type in
      var item = app.shortcut(ofType: type) ?? App.Shortcut(type: type)
      // The plist's may hold a build variable that has no value here.
      item.type = type
      return item
    }
    actionID = arguments.value("action-id")
    context = try arguments.context()
  }

  /// Without event files, the options must describe one event.
  static func checkMakesEvent(_ arguments: Arguments) throws(UsageError) {
    try arguments.allowOne(of: "url", "shortcut", "action-id")
    guard ["target", "url", "shortcut", "action-id"].contains(where: arguments.has) else {
      throw UsageError(
        "there is no event to run",
        help: "name an event file or `-`, or make one with `--target`, `--url` or `--shortcut`")
    }
  }

  var event: Event {
    var event = Event(kind: url != nil ? .url : shortcut != nil ? .shortcut : .notification)
    event.place = SourcePlace(file: "<command line>")
    return amending(event)
  }

  func amending(_ original: Event) -> Event {
    var event = original
    if let url, applies("url", to: [.url, .cloudKitShare], &event) {
      event.urls = [url]
      if event.targetOrigin == .url { event.target = nil }
      if var activity = event.givenActivity {
        activity.url = url
        event.activity = activity
      }
      event.finishReading()
    }
    if let shortcut, applies("shortcut", to: [.shortcut], &event) {
      event.type = shortcut.type
      event.target = shortcut.target ?? event.target
      event.userInfo = event.userInfo.overlaying(shortcut.userInfo)
    }
    if let actionID, applies("action-id", to: [.notification], &event) {
      event.tap(action: actionID)
    }
    if let target { event.retarget(to: target) }
    if let context { event.context = context }
    return event
  }

  private func applies(_ option: String, to kinds: [Event.Kind], _ event: inout Event) -> Bool {
    guard !kinds.contains(event.kind) else { return true }
    event.warnings.append(
      Diagnostic(
        .unusedOption, "`--\(option)` does not apply to this `\(event.kind)` event",
        severity: .warning,
        at: event.place))
    return false
  }
}

extension Option {
  static let context = value(
    "context", "FILE", .file, help: "The app's own state, as a JSON object")
}

extension Arguments {
  func context() throws(Diagnostic) -> JSONObject? {
    try value("context").map { path throws(Diagnostic) in
      try SourceFile(path: path, limits: limits).readingJSON(limits: limits) {
        node throws(Diagnostic) in try node.object()
      }
    }
  }
}
