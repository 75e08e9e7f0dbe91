/// A place in a file. Any part may be unknown.
package struct SourcePlace: Sendable, Hashable, CustomStringConvertible {
  package var file: String?
  package var line: Int?
  package var column: Int?

  package init(file: String? = nil, line: Int? = nil, column: Int? = nil) {
    self.file = file
    self.line = line
    self.column = column
  }

  package var description: String {
    var text = file ?? "<input>"
    guard let line else { return text }
    text += ":\(line)"
    if let column { text += ":\(column)" }
    return text
  }
}
