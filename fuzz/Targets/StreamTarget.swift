@testable import PolicyHost

/// A stream ends, and gives the same events however its bytes arrive and whatever their encoding.
enum StreamTarget {
  static func check(_ input: [UInt8]) {
    var limits = Limits()
    // Small enough to be passed, so that skipping the rest of an event is reached.
    limits.eventSize = 96
    let path = input.count.isMultiple(of: 4) ? "events.jsonl" : "events.json"
    let whole = outcomes(of: input, path: path, piece: input.count + 1, limits: limits)
    let trickled = outcomes(of: input, path: path, piece: 1 + input.count % 5, limits: limits)
    expect(whole == trickled, "whole: \(whole), in pieces: \(trickled)")

    guard !input.contains(0), let text = String(validating: input, as: UTF8.self),
      text.unicodeScalars.first != "\u{FEFF}"
    else { return }
    let utf16 = ("\u{FEFF}" + text).utf16.flatMap { [UInt8($0 & 0xFF), UInt8($0 >> 8)] }
    let decoded = outcomes(of: utf16, path: path, piece: 7, limits: limits)
    expect(whole == decoded, "UTF-8: \(whole), UTF-16: \(decoded)")
  }

  private static func outcomes(of input: [UInt8], path: String, piece: Int, limits: Limits)
    -> [String]
  {
    var rest = input[...]
    let stream = EventStream(path: path, limits: limits) { buffer in
      buffer += rest.prefix(piece)
      defer { rest = rest.dropFirst(piece) }
      return !rest.isEmpty
    }
    var outcomes: [String] = []
    while outcomes.count <= 2 * input.count + 2 {
      do {
        guard let event = try stream.next() else { return outcomes }
        outcomes.append("\(event.place) \(event.json)")
      } catch {
        expect(error.source.line != nil, "a failure has no line: \(error.diagnostic)")
        outcomes.append("\(error.source) \(error.diagnostic)")
      }
    }
    fail("the stream does not end: \(outcomes.suffix(3))")
  }
}
