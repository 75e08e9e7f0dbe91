import PolicyHost

// What the commands that run specs share.
extension Option {
  static let tags = Option.value(
    "tags", "TAGS", short: "t", repeatable: true,
    help: "Run only tests with one of these comma-separated tags")

  static let excludedTags = Option.value(
    "exclude-tags", "TAGS", repeatable: true, help: "Leave out tests with these tags")
}

extension Arguments {
  func specRunner() throws(UsageError) -> SpecRunner {
    var runner = SpecRunner(
      tags: try tags(in: "tags"), excludedTags: try tags(in: "exclude-tags"), limits: limits)
    runner.options.definitions = try policyLoader().definitions
    return runner
  }

  private func tags(in option: String) throws(UsageError) -> [String] {
    try values(option).map { text throws(UsageError) in
      let tags = text.split { $0 == "," || $0 == " " }.map(String.init)
      guard !tags.isEmpty else { throw .invalid(text, for: "--\(option)", help: "name a tag") }
      return tags
    }.flatMap { $0 }
  }
}
