import SceneCore

/// A URL under construction: a text, and values that the key paths of `identifier` should read.
struct URLDraft {
  static let spellingCount = 16
  /// Beneath a segment: its text as it stands in the URL, which may be several segments.
  static let unescaped = Term.PathStep.key("unescaped")

  /// A part: the fragment, as a link whose path and query it has.
  static let fragmentLink = Term.PathStep.key("fragment as a link")

  private let base: Identifier
  private let parts: JSONValue

  init(_ text: String?, parts: JSONValue) {
    base = Identifier(text ?? "")
    self.parts = parts
  }

  /// The most natural spelling, which keeps what the text has and the parts do not speak of.
  var text: String {
    parts["wrapped"]?.string.map { "\(scheme)://\($0)" } ?? spelling(host: host) + ending
  }

  /// What follows the `#`, if this is another link's fragment.
  var fragment: String {
    path.isEmpty && !ending.isEmpty ? String(ending.dropFirst()) : path + ending
  }

  /// Spelling 0 is ``text``. The others have the same parts, for conditions on the text itself.
  func spelling(_ number: Int) -> String {
    var otherCase: String { scheme.uppercased() + text.dropFirst(scheme.count) }
    return switch number {
    case 0: text
    case 1: base.text + ending
    case 2: text + "/" + base.text
    case 3: text + base.text
    case 4: spelling(host: nil) + ending
    case 5: otherCase
    case 6: spelling(host: host) + "/" + ending
    case 7: text + "#" + base.text
    case 8: otherCase + "#" + base.text
    case 9: spelling(host: "x@" + host) + ending
    case 10: spelling(host: host) + "/x" + ending
    case 11: path + ending
    case 12: spelling(host: host, path: path.replacing("/", with: "//")) + ending
    case 13: base.text + "/../../.." + path + ending
    case 14: text.replacing("%20", with: "+")
    default: spelling(host: host, path: path.replacing("/", with: "/0")) + ending
    }
  }

  private var scheme: String { parts["scheme"]?.string ?? base.scheme ?? "app" }

  private var host: String {
    let user = (parts["user"]?.string ?? base.user).map { Self.escaped($0) + "@" } ?? ""
    let port = (parts["port"]?.integer ?? base.port).map { ":\($0)" } ?? ""
    return user + Self.escaped(parts["host"]?.string ?? base.host ?? "x") + port
  }

  private var path: String {
    if let path = parts["path"]?.string {
      return (path.isEmpty || path.hasPrefix("/") ? "" : "/") + Self.escaped(path, keeping: "/:@")
    }
    guard let wanted = parts["segments"]?.array else {
      return base.encodedPath.map { $0.isEmpty || $0.hasPrefix("/") ? $0 : "/" + $0 } ?? ""
    }
    let known = base.host == nil ? [] : base.segments
    return (0..<max(wanted.count, known.count)).map { index in
      let value = wanted.dropFirst(index).first ?? .null
      if let text = Self.unescaped.key.flatMap({ value[$0]?.string }) { return "/" + text }
      let text = value.string ?? value.integer.map(String.init) ?? known.dropFirst(index).first
      return "/" + Self.escaped(text ?? "x", keeping: ":@")
    }.joined()
  }

  private var ending: String {
    let items = (parts["query"]?.object ?? [:]).overlaying(parts["query_all"]?.object ?? [:])
      .overlaying(base.query)
    let query = items.flatMap { name, first in
      // A list of them all is only a filler beside the first.
      let all = parts["query_all"]?[name]?.array ?? []
      let values =
        all.count > 1
        ? all : first.array.map { $0.isEmpty ? ["x"] : $0 } ?? (first.isNull ? [] : [first])
      return values.map {
        Self.escaped(name) + "=" + Self.escaped($0.plainText ?? "x", keeping: "/:@")
      }
    }
    let fragment =
      Self.fragmentLink.key.flatMap { parts[$0]?.string }
      ?? parts["fragment"]?.string.map { Self.escaped($0, keeping: "/:@?&=") }
    return (query.isEmpty ? "" : "?" + query.joined(separator: "&"))
      + ((fragment ?? base.encodedFragment).map { "#" + $0 } ?? "")
  }

  private func spelling(host: String?, path: String? = nil) -> String {
    scheme + ":" + (host.map { "//" + $0 } ?? "") + (path ?? self.path)
  }

  private static func escaped(_ text: String, keeping kept: String = "") -> String {
    text.percentEncoded(as: String.URLPlace(allowing: "!$'()*+,;" + kept))
  }
}
