import SceneCore

extension Diagnostic.Code {
  package static let plistSyntax = Self("plist-syntax")
  package static let preprocessedPlist = Self("preprocessed-plist")
}

/// A property list in XML, binary or OpenStep form.
///
/// Foundation's reader gives no places, so the two forms that people edit have readers here.
package struct PropertyList: Sendable {
  package enum Form: Sendable {
    case xml, binary, openStep
  }

  /// Where a value comes from that is not in the file: a build setting, or a key of app.json.
  struct Origin: Sendable {
    var name: String
    /// A closure, since finding the line takes a pass over its file and only a finding needs it.
    var place: @Sendable () -> SourcePlace
  }

  package let path: String
  package let form: Form
  package var root: PlistValue
  /// Whether this is the list as the built app has it, so that Xcode adds no absent key.
  package var isResolved = false
  /// What was noticed while it was read.
  package var findings: [Diagnostic] = []
  /// The file's text as UTF-8; empty for the binary form.
  package let text: [UInt8]
  /// A value from one of these has a negative offset, `~index`, in place of a byte of `text`.
  private var origins: [Origin] = []

  /// An empty dictionary, for an app whose keys all come from elsewhere.
  package init(generatedFrom path: String) {
    self.path = path
    form = .binary
    text = []
    root = PlistValue(.dictionary([]))
  }

  init(path: String, limits: Limits) throws(Diagnostic) {
    try self.init(SourceFile(path: path, limits: limits), limits: limits)
  }

  /// Reads a file that may be meant for the C preprocessor, as if nothing were defined.
  package init(_ file: SourceFile, limits: Limits) throws(Diagnostic) {
    do {
      try self.init(plain: file, limits: limits)
    } catch {
      guard error.code == .plistSyntax,
        let line = (try? file.utf8()).flatMap(PlistPreprocessor.firstDirective)
      else { throw error }
      var preprocessor = PlistPreprocessor(definitions: [], limits: limits) { _, _ in nil }
      preprocessor.isIncomplete = true
      try self.init(plain: try preprocessor.process(file), limits: limits)
      findings.append(
        Diagnostic(
          .preprocessedPlist,
          "this file is for the C preprocessor, and was read as if no macro were defined",
          severity: .warning, at: SourcePlace(file: path, line: line),
          help: "name the Xcode project instead, whose `INFOPLIST_PREPROCESS` settings define them")
      )
    }
  }

  package init(plain file: SourceFile, limits: Limits) throws(Diagnostic) {
    path = file.path
    if file.bytes.starts(with: "bplist".utf8) {
      form = .binary
      text = []
      root = try PlistValue(binary: file, limits: limits)
      return
    }
    text = try file.utf8()
    let scanner = PlistScanner(bytes: text, path: path, limits: limits)
    if text.first(where: { !$0.isJSONSpace }) == UInt8(ascii: "<") {
      var reader = XMLPlistReader(scanner)
      form = .xml
      root = try reader.read()
    } else {
      var reader = OpenStepPlistReader(scanner)
      form = .openStep
      root = try reader.read()
    }
  }

  /// The offset to give the values that come from `origin`.
  mutating func offset(for origin: Origin) -> Int {
    origins.append(origin)
    return ~(origins.count - 1)
  }

  func origin(at offset: Int) -> Origin? { offset < 0 ? origins[~offset] : nil }

  /// A diagnostic at a byte of the text, or in the file as a whole if it has none.
  package func diagnostic(
    _ code: Diagnostic.Code, _ message: String, severity: Diagnostic.Severity, at offset: Int,
    help: String?
  ) -> Diagnostic {
    if let origin = origin(at: offset) {
      return Diagnostic(
        code, "\(message) (set by \(origin.name.quoted))", severity: severity, at: origin.place(),
        help: help)
    }
    let place = SourcePlace(file: path)
    guard form != .binary else {
      return Diagnostic(code, message, severity: severity, at: place, help: help)
    }
    return text.withUnsafeBufferPointer {
      JSONText($0, at: place).diagnostic(code, message, severity: severity, at: offset, help: help)
    }
  }
}

/// A value in a property list, and the byte at which it starts.
package struct PlistValue: Sendable {
  package enum Content: Sendable {
    /// A string, a number or a boolean.
    case scalar(JSONValue)
    /// A date or data, by what messages call it, as text.
    case other(typeName: String, text: String)
    case array([PlistValue])
    /// In the file's order, repeated keys included.
    case dictionary([Entry])
  }

  package struct Entry: Sendable {
    package var key: String
    var keyOffset = 0
    package var value: PlistValue
  }

  package var content: Content
  package var offset = 0

  package init(_ content: Content, at offset: Int = 0) {
    self.content = content
    self.offset = offset
  }

  /// As in a dictionary on a device, the last of a repeated key wins.
  package subscript(key: String) -> PlistValue? { entries?.last { $0.key == key }?.value }

  package var string: String? { scalar?.string }

  /// Every string in this value, however deep, keys aside.
  package var allStrings: [String] {
    string.map { [$0] } ?? (elements ?? entries?.map(\.value) ?? []).flatMap(\.allStrings)
  }

  package var scalar: JSONValue? {
    if case .scalar(let value) = content { value } else { nil }
  }

  package var elements: [PlistValue]? {
    if case .array(let elements) = content { elements } else { nil }
  }

  package var entries: [Entry]? {
    if case .dictionary(let entries) = content { entries } else { nil }
  }

  package var typeName: String {
    switch content {
    case .scalar(let value): value.typeName
    case .other(let name, _): name
    case .array: "an array"
    case .dictionary: "a dictionary"
    }
  }

  /// The same value as JSON, with each string passed through `expand`.
  package func json(expanding expand: (String) -> String = { $0 }) -> JSONValue {
    switch content {
    case .scalar(let value): value.string.map { .string(expand($0)) } ?? value
    case .other(_, let text): .string(text)
    case .array(let elements): .array(elements.map { $0.json(expanding: expand) })
    case .dictionary(let entries):
      .object(JSONObject(merging: entries.map { ($0.key, $0.value.json(expanding: expand)) }))
    }
  }
}
