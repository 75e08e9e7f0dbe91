import SceneCore

/// The lines of one xcconfig file.
struct ConfigFile {
  enum Line {
    case assignment(SettingAssignment)
    case include(path: String, isOptional: Bool, place: SourcePlace)
  }

  private(set) var lines: [Line] = []
  private(set) var findings = Findings()

  init(_ file: SourceFile) throws(Diagnostic) {
    var text: [UInt8] = []
    var start: Int?
    // A backslash continues a line. The empty line is added in case the last one ends in it.
    for (index, line) in try (file.utf8().lines + [[]]).enumerated() {
      let comment = line.indices.dropLast().first { line[$0] == 0x2F && line[$0 + 1] == 0x2F }
      let isInclude = line.first { !$0.isJSONSpace } == UInt8(ascii: "#")
      let content = Self.trimmed(line[..<((isInclude ? nil : comment) ?? line.endIndex)])
      start = start ?? index + 1
      if content.last == UInt8(ascii: "\\") {
        text += Self.trimmed(content.dropLast()) + [0x20]
        continue
      }
      read(Self.trimmed((text + content)[...]), at: SourcePlace(file: file.path, line: start))
      text = []
      start = nil
    }
  }

  private mutating func read(_ text: ArraySlice<UInt8>, at place: SourcePlace) {
    guard !text.isEmpty else { return }
    if let line = Self.include(text, at: place) ?? Self.assignment(text, at: place) {
      return lines.append(line)
    }
    findings.add(.notRead) {
      Diagnostic(
        .notRead, "this line is neither a setting nor an include, and was left out",
        severity: .note, at: place, help: "write `NAME = value`, or start it with `//`")
    }
  }

  private static func include(_ text: ArraySlice<UInt8>, at place: SourcePlace) -> Line? {
    guard text.first == UInt8(ascii: "#") else { return nil }
    let parts = text.split(separator: UInt8(ascii: "\""), omittingEmptySubsequences: false)
    let word = String(decoding: parts[0].filter { !$0.isJSONSpace }, as: UTF8.self)
    guard parts.count >= 3, word == "#include" || word == "#include?" else { return nil }
    return .include(
      path: String(decoding: parts[1], as: UTF8.self), isOptional: word.hasSuffix("?"), place: place
    )
  }

  private static func assignment(_ text: ArraySlice<UInt8>, at place: SourcePlace) -> Line? {
    var isInCondition = false
    let equals = text.firstIndex { byte in
      if byte == UInt8(ascii: "[") || byte == UInt8(ascii: "]") {
        isInCondition = byte == UInt8(ascii: "[")
      }
      return byte == UInt8(ascii: "=") && !isInCondition
    }
    guard let equals else { return nil }
    var value = trimmed(text[(equals + 1)...])
    if value.last == UInt8(ascii: ";") { value = trimmed(value.dropLast()) }
    return SettingAssignment(
      key: String(decoding: text[..<equals], as: UTF8.self),
      value: String(decoding: value, as: UTF8.self), place: { place }
    ).map(Line.assignment)
  }

  private static func trimmed(_ text: ArraySlice<UInt8>) -> ArraySlice<UInt8> {
    var rest = text.drop(while: \.isJSONSpace)
    while rest.last?.isJSONSpace == true { rest.removeLast() }
    return rest
  }
}
