import PolicyHost

/// An option's value as a number and a unit: `512`, `64KiB`, `500ms`.
struct Quantity {
  /// Far enough below `Int.max` that arithmetic on a limit cannot overflow.
  static let greatest = Int.max >> 3

  private let text: String
  private let option: String
  private let number: String
  private let unit: String

  init(_ text: String, for option: String) {
    self.text = text
    self.option = option
    let digits = text.unicodeScalars.prefix { ("0"..."9").contains($0) || $0 == "." }
    number = String(digits)
    unit = String(text.unicodeScalars[digits.endIndex...].drop { $0 == " " }).lowercased()
  }

  func integer(in range: ClosedRange<Int>) throws(UsageError) -> Int {
    if unit.isEmpty, let value = Int(number), range.contains(value) { return value }
    let hasNoPracticalTop = range.upperBound >= Self.greatest
    if hasNoPracticalTop, unit.isEmpty, let value = Double(number), value > 1e15 { throw tooLarge }
    throw invalid(
      hasNoPracticalTop
        ? "expected a whole number, \(range.lowerBound) or more"
        : "expected a whole number from \(range.lowerBound) to \(range.upperBound)")
  }

  /// `KB` and `MB` are refused, since people disagree on what they mean.
  func bytes() throws(UsageError) -> Int {
    let shifts = ["": 0, "b": 0, "k": 10, "kib": 10, "m": 20, "mib": 20, "g": 30, "gib": 30]
    guard let shift = shifts[unit], let value = Double(number), value > 0, !number.contains(".")
    else {
      throw invalid("expected a whole size above zero, such as `512`, `64KiB`, `16MiB` or `1GiB`")
    }
    guard let count = Int(number), count <= Self.greatest >> shift else { throw tooLarge }
    return count << shift
  }

  func seconds() throws(UsageError) -> Double {
    let milliseconds: [String: Double] = ["": 1000, "s": 1000, "ms": 1, "min": 60_000]
    guard let scale = milliseconds[unit], let value = Double(number), value * scale >= 1e-6 else {
      throw invalid("expected a time above zero, such as `0.5`, `500ms` or `2s`")
    }
    let seconds = value * scale / 1000
    // Deadlines are kept in nanoseconds, in 64 bits.
    guard seconds <= 1e9 else { throw tooLarge }
    return seconds
  }

  private var tooLarge: UsageError { invalid("the number is too large") }

  private func invalid(_ help: String) -> UsageError {
    .invalid(text, for: "--\(option)", help: help)
  }
}
