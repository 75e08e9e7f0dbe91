extension Diagnostic.Code {
  package static let halfEncodedLink = Self("half-encoded-link")
}

extension SceneActivity {
  /// The type of the activity by which a universal link arrives.
  package static let browsingWebType = "NSUserActivityTypeBrowsingWeb"
  /// The type of the activity by which a tap on a Live Activity arrives, when it has no URL.
  package static let liveActivityType = "NSUserActivityTypeLiveActivity"
}

extension Event {
  /// The last step in making an event, at the desk and on a device alike. Links become what a
  /// device would hold, a universal link becomes a `url` event, and the target follows.
  package mutating func finishReading() {
    if var given = givenActivity {
      given.url = given.url.map { validating($0) }
      activity = given
      if kind == .activity || kind == .url, given.type == SceneActivity.browsingWebType,
        let url = given.url
      {
        kind = .url
        if urls.isEmpty { urls = [url] }
      }
    }
    urls = urls.map { validating($0) }
    for index in items.indices {
      var item = items[index]
      item.url = item.url.map { validating($0) }
      let activityURL = item.activity?.url.map { validating($0) }
      item.activity?.url = activityURL
      items[index] = item
    }
    if givenActivity != nil, givenActivity == browsingActivity { activity = nil }
    deriveTarget()
  }

  private mutating func validating(_ url: String) -> String {
    let valid = url.asValidURL
    guard !valid.hasSameBytes(as: url), url.isHalfEncodedURL else { return valid }
    warnings.append(
      Diagnostic(
        .halfEncodedLink,
        "\(url.quoted) is no valid URL, and `URL(string:)` on iOS 17 to 26 encodes its `%` again",
        severity: .warning, at: place, help: "send \(valid.quoted), as which it is read here"))
    return valid
  }

  /// The activity in which iPadOS hands over a web link.
  var browsingActivity: SceneActivity? {
    guard kind == .url, origin == nil, urls.count == 1, urls[0].isWebURL else { return nil }
    return SceneActivity(type: SceneActivity.browsingWebType, url: urls[0])
  }

  /// The web URL that the app's associations must give it for this event to arrive at all.
  ///
  /// Handoff from a browser is governed by `activitycontinuation`, not by `applinks`.
  package var universalLink: Identifier? {
    guard kind == .url, !isHandoff, let text = urls.first, text.isWebURL else { return nil }
    return Identifier(text)
  }

  /// The web page that this event is for, which a browser could show.
  var webLink: String? {
    [urls.first, activity?.url, target?.asLink].lazy.compactMap { $0 }.first(where: \.isWebURL)
  }

  /// The event for a link that the user follows.
  package init(link: String) {
    self.init(kind: .url)
    urls = [link]
    finishReading()
  }

  /// The `url` event that the rules see after a redirect.
  package init(redirecting origin: Event, to target: String) {
    self.init(kind: .url)
    urls = [target]
    context = origin.context
    place = origin.place
    self.origin = origin
    deriveTarget()
  }
}
