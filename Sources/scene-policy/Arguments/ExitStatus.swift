/// How the program ends.
enum ExitStatus: Int32, Sendable, CaseIterable {
  case success = 0
  case finding = 1
  case unusableInput = 2
  case usage = 64

  var meaning: String {
    switch self {
    case .success: "Done"
    case .finding: "A finding: a failed test, a failed check or a difference"
    case .unusableInput: "An input or the policy could not be used, or output could not be written"
    case .usage: "Wrong usage"
    }
  }
}
