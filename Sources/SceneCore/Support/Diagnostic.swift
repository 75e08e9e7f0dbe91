import Foundation

/// An error or a warning, with its cause, its place and a remedy.
///
/// ```swift
/// do {
///   let decision = try policy.decide(event, scenes: scenes)
/// } catch where error.code == .limitExceeded {
///   print(error)  // notes.lua:12: error: the limit of 10000000 Lua steps was passed
/// }
/// ```
///
/// It is the only error that this package throws.
public struct Diagnostic: Error, Sendable, Hashable {
  /// Whether the work could go on.
  public struct Severity: Sendable, Hashable {
    /// The word that text and JSON output use.
    public let rawValue: String

    /// The input cannot be used.
    public static let error = Severity(rawValue: "error")
    /// The input was used, but probably does not do what its author meant.
    public static let warning = Severity(rawValue: "warning")
    /// Something worth knowing that needs no change.
    public static let note = Severity(rawValue: "note")
  }

  /// A stable name for a kind of problem, such as `unknown-key`.
  public struct Code: Sendable, Hashable {
    /// The name that JSON output uses.
    public let rawValue: String

    package init(_ rawValue: String) { self.rawValue = rawValue }
  }

  /// A line of input to show beneath the message.
  package struct Excerpt: Sendable, Hashable {
    package var text: String
    /// How many Unicode scalars of `text` come before the caret.
    package var caret: Int

    package init(text: String, caret: Int) {
      self.text = text
      self.caret = caret
    }
  }

  private struct Contents: Sendable, Hashable {
    var severity: Severity
    var code: Code
    var message: String
    var location: SourcePlace
    var help: String?
    var excerpt: Excerpt?
  }

  // Boxed: every throwing call reserves room for its error, and the parsers recurse on small stacks.
  private indirect enum Box: Sendable, Hashable {
    case contents(Contents)
  }

  private var box: Box

  private var contents: Contents {
    get {
      switch box {
      case .contents(let contents): contents
      }
    }
    set { box = .contents(newValue) }
  }

  /// Messages are one line, in lower case, with input in backticks. The remedy goes in `help`.
  package init(
    _ code: Code, _ message: String, severity: Severity = .error,
    at location: SourcePlace = SourcePlace(), help: String? = nil, excerpt: Excerpt? = nil
  ) {
    box = .contents(
      Contents(
        severity: severity, code: code, message: message, location: location, help: help,
        excerpt: excerpt))
  }

  /// Whether this is an error, a warning or a note.
  public package(set) var severity: Severity {
    get { contents.severity }
    set { contents.severity = newValue }
  }

  /// The kind of problem. Codes are stable; messages are not.
  public var code: Code { contents.code }

  /// The cause, in one line.
  public package(set) var message: String {
    get { contents.message }
    set { contents.message = newValue }
  }

  /// What to do about it, if there is advice.
  public package(set) var help: String? {
    get { contents.help }
    set { contents.help = newValue }
  }

  /// The file's path as it was given, if known.
  public var file: String? { location.file }

  /// The line, counted from 1, if known.
  public var line: Int? { location.line }

  /// The column in Unicode scalars, counted from 1, if known.
  public var column: Int? { location.column }

  package var location: SourcePlace {
    get { contents.location }
    set { contents.location = newValue }
  }

  package var excerpt: Excerpt? {
    get { contents.excerpt }
    set { contents.excerpt = newValue }
  }

  /// This diagnostic at `location`, unless it already has a file.
  package func placed(at location: SourcePlace) -> Diagnostic {
    guard file == nil else { return self }
    var copy = self
    copy.location = location
    return copy
  }

  /// This diagnostic with the thing that it concerns named first, as in "rule `a`: …".
  package func within(_ subject: String) -> Diagnostic {
    var copy = self
    copy.message = "\(subject): \(message)"
    return copy
  }
}

extension Diagnostic: CustomStringConvertible, LocalizedError {
  /// `file:line:column: error: message`, with control characters escaped.
  public var description: String {
    let place = location.file == nil ? "" : "\(location): "
    return "\(place)\(severity.rawValue): \(message)".printable
  }

  /// The same text as ``description``.
  public var errorDescription: String? { description }

  /// The same text as ``help``.
  public var recoverySuggestion: String? { help }
}
