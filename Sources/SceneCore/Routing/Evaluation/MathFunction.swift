import Foundation

/// The functions of the predicate language. Each gives null for an argument that it cannot use.
package enum MathFunction: String, Sendable, CaseIterable {
  case sum, count, min, max, average, median, mode, stddev
  case sqrt, log, ln, exp, floor, ceiling, abs, trunc

  static let collectionOperators: [MathFunction] = [.count, .sum, .average, .min, .max]

  var collectionOperatorName: String { self == .average ? "avg" : rawValue }

  var takesCollection: Bool {
    switch self {
    case .sum, .count, .min, .max, .average, .median, .mode, .stddev: true
    default: false
    }
  }

  func apply(to argument: JSONValue) -> JSONValue {
    guard takesCollection else { return argument.number.map(apply(to:))?.json ?? .null }
    guard let members = argument.members else { return .null }
    if self == .count { return .integer(members.count) }
    let numbers = members.compactMap(\.number)
    guard numbers.count == members.count else { return .null }
    return summarize(numbers)?.json ?? .null
  }

  private func apply(to number: Number) -> Number {
    switch (self, number) {
    case (.abs, _): number < .whole(0) ? Number.whole(0).applying(.subtract, number) : number
    case (.sqrt, _): .real(number.double.squareRoot())
    case (.log, _): .real(log10(number.double))
    case (.ln, _): .real(Foundation.log(number.double))
    case (.exp, _): .real(Foundation.exp(number.double))
    case (_, .whole), (_, .wide): number
    case (.floor, _): .real(number.double.rounded(.down))
    case (.ceiling, _): .real(number.double.rounded(.up))
    default: .real(number.double.rounded(.towardZero))
    }
  }

  private func summarize(_ numbers: [Number]) -> Number? {
    func total(_ numbers: [Number]) -> Number {
      numbers.reduce(.whole(0)) { $0.applying(.add, $1) }
    }
    func mean(_ numbers: [Number]) -> Number {
      total(numbers).applying(.divide, .whole(numbers.count))
    }
    guard self != .sum else { return total(numbers) }
    guard !numbers.isEmpty else { return nil }
    switch self {
    case .min: return numbers.min(by: <)
    case .max: return numbers.max(by: <)
    case .median:
      return mean(Array(numbers.ordered(by: <)[(numbers.count - 1) / 2...numbers.count / 2]))
    case .mode: return Self.mostFrequent(in: numbers.ordered(by: <))
    case .stddev:
      let center = mean(numbers).double
      return .real(mean(numbers.map { .real(pow($0.double - center, 2)) }).double.squareRoot())
    default: return mean(numbers)
    }
  }

  private static func mostFrequent(in sorted: [Number]) -> Number {
    var best = (number: sorted[0], count: 0)
    var start = 0
    for index in sorted.indices {
      if sorted[start] < sorted[index] { start = index }
      if index - start + 1 > best.count { best = (sorted[start], index - start + 1) }
    }
    return best.number
  }
}
