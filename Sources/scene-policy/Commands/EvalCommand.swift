import PolicyHost

extension Command {
  static let eval = Command(
    name: "eval",
    summary: "Evaluate one predicate, and print true or false",
    discussion: """
      The predicate is in NSPredicate's format-string language. The input is SELF, and the start of \
      key paths; with none, SELF is nil. The exit status is 0 for either answer.
      """,
    positionals: [Positional("PREDICATE", help: "A format string")],
    options: [
      .value("self", "TEXT", help: "A string to use as SELF"),
      .value("input", "JSON_FILE", .file, help: "A JSON value to use as SELF; - is standard input"),
    ] + Option.limits,
    examples: [
      Example(
        "eval \"SELF BEGINSWITH 'notes://doc/'\" --self notes://doc/7", "Try a scene's condition"),
      Example("eval \"aps['thread-id'] LIKE 'team-*'\" --input push.apns", "Ask about a payload"),
    ]
  ) { arguments in
    try arguments.allowOne(of: "self", "input")
    let limits = arguments.limits
    let condition = try Condition(arguments.positional("PREDICATE"), limits: limits)
    try condition.checkHasNoVariables()
    for warning in condition.warnings { Terminal.report(warning) }

    var subject = JSONValue(arguments.value("self"))
    if let path = arguments.value("input") {
      subject = try SourceFile(path: path, limits: limits).readingJSON(limits: limits) { $0.value }
    }
    let environment = Evaluation.Environment(limits: limits, types: TypeHierarchy())
    let result = try condition.evaluate(on: subject, in: environment)
    // `true` and `false` are JSON as they stand, so both formats print the same.
    Terminal.output.writeLine("\(result)")
    return .success
  }
}
