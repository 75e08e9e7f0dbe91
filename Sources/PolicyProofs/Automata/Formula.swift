import SceneCore

/// A statement about some variables, as a node of a ``FormulaStore`` or its negation.
///
/// Formulas that are built alike are the same value, so comparing two is one instruction.
struct Formula: Hashable, Comparable {
  /// Twice the node's index, plus one for a negation. A formula therefore sorts beside its opposite.
  let code: Int

  static let yes = Formula(code: 0)
  static let no = Formula(code: 1)

  var node: Int { code >> 1 }
  var isNegated: Bool { code & 1 == 1 }

  func negated(if flag: Bool) -> Formula { flag ? !self : self }

  static prefix func ! (formula: Formula) -> Formula { Formula(code: formula.code ^ 1) }
  static func < (left: Formula, right: Formula) -> Bool { left.code < right.code }
  static func == (left: Formula, right: Formula) -> Bool { left.code == right.code }
}

extension Formula {
  init(_ truth: Bool) { self = truth ? .yes : .no }
}

/// A test of one variable. Each is false of a value of any other type.
enum Atom: Hashable {
  case isNil
  case isCollection
  case atLeast(Double)
  case atMost(Double)
  /// The folded text starts with this piece, and what follows it satisfies `rest`.
  case text(Folding, PatternPiece, rest: Formula)
}

enum PatternPiece: Hashable {
  case scalar(UInt32)
  case anyScalar
  case anyRun
  case end

  static func literal(_ text: String) -> [PatternPiece] {
    text.unicodeScalars.map { .scalar($0.value) }
  }

  static func pieces(of wildcard: Wildcard) -> [PatternPiece] {
    var pieces: [PatternPiece] = []
    var bytes: [UInt8] = []
    func endLiteral() {
      pieces += literal(String(decoding: bytes, as: UTF8.self))
      bytes.removeAll()
    }
    for element in wildcard.elements {
      if case .byte(let byte) = element {
        bytes.append(byte)
        continue
      }
      endLiteral()
      pieces.append(element == .anyRun ? .anyRun : .anyScalar)
    }
    endLiteral()
    return pieces
  }
}

/// A value for each variable that matters. The rest are nil.
typealias Assignment = [Int: JSONValue]
