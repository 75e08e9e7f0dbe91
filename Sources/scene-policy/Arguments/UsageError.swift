import PolicyHost

/// A command line that makes no sense. It is worded as a `Diagnostic` is.
struct UsageError: Error, Equatable {
  var message: String
  var help: String?

  init(_ message: String, help: String? = nil) {
    self.message = message
    self.help = help
  }

  static func invalid(_ value: String, for subject: String, help: String?) -> UsageError {
    UsageError("invalid value \(value.quoted) for \(subject.quoted)", help: help)
  }

  var diagnostic: Diagnostic {
    Diagnostic(Diagnostic.Code("usage"), message, help: help)
  }
}
