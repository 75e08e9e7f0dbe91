import SceneCore

/// The events in one input, read one at a time in constant memory.
///
/// The input is JSON Lines, an array, or objects one after another. An event that cannot be read is
/// a failure in its turn, and the rest follow.
package final class EventStream {
  package struct Failure: Error {
    package let diagnostic: Diagnostic
    /// The file, and the event's first line.
    package let source: SourcePlace
  }

  private enum Layout {
    /// Nothing has been read yet.
    case unknown
    case lines, documents
    case array(expectsComma: Bool)
    case finished
  }

  private let path: String
  let limits: Limits
  private let buffer: TextBuffer
  private var layout: Layout
  private var isEmpty = true
  /// What remains of an event that was too large or no event at all, to pass over next.
  private var leftOver: LeftOver?
  private var source: SourcePlace
  /// Whether the array that is being read is a cases file's.
  private var isInCases = false
  /// Whether the last item was a record, which makes it likely that the next is.
  var expectsRecord = false

  private enum LeftOver {
    case line
    case value(ValueScanner)
    case untilObject
  }

  /// `-` is standard input. `willWait` runs before each read, which may block.
  package convenience init(path: String, limits: Limits, willWait: @escaping () -> Void = {}) {
    var file: ByteSource?
    self.init(path: path, limits: limits) { buffer throws(Diagnostic) in
      willWait()
      if file == nil { file = try ByteSource(path: path) }
      return try file?.read(into: &buffer) ?? false
    }
  }

  package convenience init(_ file: SourceFile, limits: Limits) {
    var rest = file.bytes[...]
    self.init(path: file.path, limits: limits) { buffer in
      buffer += rest.prefix(1 << 16)
      defer { rest = rest.dropFirst(1 << 16) }
      return !rest.isEmpty
    }
  }

  init(path: String, limits: Limits, supply: @escaping TextBuffer.Supply) {
    self.path = path
    self.limits = limits
    buffer = TextBuffer(path: path, supply: supply)
    source = SourcePlace(file: path)
    let name = path.asciiLowercased
    layout = name.hasSuffix(".jsonl") || name.hasSuffix(".ndjson") ? .lines : .unknown
  }

  /// Nil at the end. After a failure, call again for the next event.
  package func next() throws(Failure) -> Event? {
    try next { text throws(Diagnostic) in try Event(text, limits: limits) }
  }

  /// Lends the next event's text to `read`, which returns nil for text that holds nothing.
  package func next<Item>(_ read: (JSONText) throws(Diagnostic) -> Item?) throws(Failure) -> Item? {
    do throws(Diagnostic) {
      while let length = try nextLength() {
        let isLine = if case .lines = layout { true } else { false }
        defer { isLine ? buffer.consumeRestOfLine(length) : buffer.consume(length) }
        let origin = here
        let item = try buffer.withBytes(length) { bytes throws(Diagnostic) in
          try read(JSONText(bytes, at: origin))
        }
        if case .none = item { continue }
        isEmpty = false
        return item
      }
      guard isEmpty else { return nil }
      source.line = 1
      throw Diagnostic(.jsonSyntax, "there is no event here: the input is empty", at: source)
    } catch {
      isEmpty = false
      if error.code == .unreadableFile { layout = .finished }
      throw Failure(diagnostic: error.placed(at: source), source: source)
    }
  }

  /// The length of the next event's text, which starts the buffer.
  private func nextLength() throws(Diagnostic) -> Int? {
    if case .finished = layout { return nil }
    if leftOver != nil { try skipLeftOver() }
    if isEmpty { try recognizeRecords() }
    switch layout {
    case .lines: return try nextLine()
    case .array(let expectsComma): return try nextElement(expectsComma: expectsComma)
    default: return try nextDocument()
    }
  }

  /// A log has one record on a line, even if its first is torn. A cases file has an array of them.
  private func recognizeRecords() throws(Diagnostic) {
    if try buffer.startsLog() {
      layout = .lines
    } else if let header = try buffer.casesHeader(limits: limits) {
      buffer.consume(header.length)
      layout = .array(expectsComma: false)
      isEmpty = false
      isInCases = true
      try check(casesVersion: header.version)
    }
  }

  private func check(casesVersion version: Int?) throws(Diagnostic) {
    guard let version, !StoredFormat.versions.contains(version) else { return }
    layout = .finished
    throw Diagnostic(
      .unsupportedVersion, "this release cannot read version \(version) of a cases file", at: here,
      help: "update scene-policy, or export the file again with this release")
  }

  /// Passes over what follows a cases file's array.
  private func leaveCases() throws(Diagnostic) {
    isInCases = false
    guard let trailer = try buffer.casesTrailer() else {
      layout = .finished
      throw Diagnostic(.jsonSyntax, "a cases file must end with `}` after its cases", at: here)
    }
    buffer.consume(trailer.length)
    try check(casesVersion: trailer.version)
    if try skipSpace() != nil { try recognizeRecords() }
  }

  private func nextLine() throws(Diagnostic) -> Int? {
    while let byte = try buffer.byte(at: 0), byte == 0x0A || byte == 0x0D { buffer.consume(1) }
    guard buffer.count > 0 else { return nil }
    source.line = buffer.line
    var searched = 0
    while true {
      let end = buffer.lineBreak(from: searched)
      guard end ?? buffer.count <= limits.eventSize else {
        leftOver = .line
        throw limits.exceeded(.eventSize)
      }
      if let end { return end }
      searched = buffer.count
      guard try buffer.readMore() else { return searched }
    }
  }

  private func nextDocument() throws(Diagnostic) -> Int? {
    guard let first = try skipSpace() else { return nil }
    if first == UInt8(ascii: "[") {
      buffer.consume(1)
      layout = .array(expectsComma: false)
      isEmpty = false
      return try nextLength()
    }
    guard first == UInt8(ascii: "{") else {
      // Its first line shows what is wrong; a file of another type must not fail line by line.
      defer { leftOver = .untilObject }
      return try nextLine()
    }
    let length = try scanValue()
    guard case .unknown = layout else { return length }
    let lineLength = buffer.lineBreak(from: 0) ?? length
    let isOneLine = buffer.withBytes(length) { $0.dropFirst(lineLength).allSatisfy(\.isJSONSpace) }
    layout = isOneLine ? .lines : .documents
    return isOneLine ? try nextLine() : length
  }

  private func nextElement(expectsComma: Bool) throws(Diagnostic) -> Int? {
    var next = try skipSpace()
    layout = .array(expectsComma: false)
    if expectsComma, next == UInt8(ascii: ",") {
      buffer.consume(1)
      next = try skipSpace()
    } else if expectsComma, next != nil, next != UInt8(ascii: "]") {
      throw Diagnostic(.jsonSyntax, "a comma is missing before this event", at: here)
    }
    guard let next else {
      layout = .finished
      throw Diagnostic(
        .jsonSyntax, "the array of events is never closed", at: source, help: "add `]`")
    }
    guard next != UInt8(ascii: "]") else {
      buffer.consume(1)
      layout = .documents
      if isInCases { try leaveCases() }
      return try nextLength()
    }
    layout = .array(expectsComma: true)
    return try scanValue()
  }

  private var here: SourcePlace {
    SourcePlace(file: path, line: buffer.line, column: buffer.column)
  }

  private func scanValue() throws(Diagnostic) -> Int {
    var scanner = ValueScanner()
    var length = 0
    while let byte = try buffer.byte(at: length) {
      let before = scanner
      let step = scanner.scan(byte)
      if step == .past { return length }
      guard length < limits.eventSize else {
        buffer.consume(length)
        leftOver = .value(before)
        throw limits.exceeded(.eventSize)
      }
      length += 1
      if step == .last { break }
    }
    return length
  }

  /// Passes over space and comments, and returns the byte after them.
  private func skipSpace() throws(Diagnostic) -> UInt8? {
    while let byte = try buffer.byte(at: 0) {
      let second = byte == UInt8(ascii: "/") ? try buffer.byte(at: 1) : nil
      if byte.isJSONSpace {
        buffer.consume(1)
      } else if second == UInt8(ascii: "/") {
        try skipLine()
      } else if second == UInt8(ascii: "*") {
        try skipBlockComment()
      } else {
        source.line = buffer.line
        return byte
      }
    }
    return nil
  }

  private func skipBlockComment() throws(Diagnostic) {
    let start = here
    source.line = start.line
    buffer.consume(2)
    while let byte = try buffer.byte(at: 0) {
      buffer.consume(1)
      if byte == UInt8(ascii: "*"), try buffer.byte(at: 0) == UInt8(ascii: "/") {
        return buffer.consume(1)
      }
    }
    throw Diagnostic(.jsonSyntax, "this comment is never closed", at: start)
  }

  /// Stops before the line break. A line that outgrows a whole file's limit ends the input.
  private func skipLine() throws(Diagnostic) {
    var skipped = 0
    repeat {
      let end = buffer.lineBreak(from: 0)
      skipped += end ?? buffer.count
      buffer.consumeRestOfLine(end ?? buffer.count)
      if end != nil { return }
      guard skipped / 64 <= limits.fileSize else {
        layout = .finished
        throw limits.exceeded(.eventSize).within("the rest of the input was not read")
      }
    } while try buffer.readMore()
  }

  private func skipLeftOver() throws(Diagnostic) {
    defer { leftOver = nil }
    switch leftOver {
    case .value(var scanner):
      while let byte = try buffer.byte(at: 0) {
        let step = scanner.scan(byte)
        if step != .past { buffer.consume(1) }
        if step != .more { return }
      }
    case .untilObject:
      repeat {
        try skipLine()
        if buffer.count > 0 { buffer.consume(1) }
      } while try buffer.byte(at: 0).map({ $0 != UInt8(ascii: "{") }) ?? false
    default: try skipLine()
    }
  }
}
