import PolicyHost

// What every command that loads a policy shares.

extension Option {
  static let scenes = Option.value(
    "scenes", "FILE", .file, help: "The open scenes, as JSON, most recently used first")

  static let output = Option.value(
    "output", "FILE", .file, short: "o", help: "Write here, not to standard output")

  /// `--define` and the limits.
  static let loading: [Option] =
    [
      .value(
        "define", "NAME=VALUE", repeatable: true,
        help: "A value for $(NAME) in the app's Info.plist and entitlements")
    ] + limits
}

extension Arguments {
  /// A loader with this command line's limits and definitions.
  func policyLoader() throws(UsageError) -> PolicyLoader {
    var loader = PolicyLoader.forCheckout(limits: limits)
    for definition in values("define") {
      guard case (let name, let value?) = definition.cut(at: "="), !name.isEmpty else {
        throw UsageError("`--define` takes `NAME=VALUE`, not \(definition.quoted)")
      }
      loader.definitions[name] = value
    }
    loader.printSink = { Terminal.error.writeLine($0) }
    return loader
  }

  /// Loads the policy that a positional names, and reports its warnings.
  func policy(_ name: String = "POLICY") throws -> Policy {
    try policyLoader().loadReportingWarnings(positional(name))
  }

  /// The file that `--output` names; nil for standard output.
  var outputPath: String? { value("output").flatMap { $0 == "-" ? nil : $0 } }

  /// The file that `--scenes` names, if it is given.
  func scenesFile() throws(Diagnostic) -> ScenesFile? {
    try value("scenes").map { path throws(Diagnostic) in try ScenesFile(path: path, limits: limits)
    }
  }

  /// `policy` with the scenes of `--scenes` open, or with none.
  func router(for policy: Policy) throws(Diagnostic) -> Router {
    guard let file = try scenesFile() else { return try Router(policy: policy, scenes: []) }
    for warning in file.warnings(under: policy) { Terminal.report(warning) }
    return try file.router(for: policy)
  }

  /// The files that the `EVENT` arguments name, with each folder opened. It reports what it skips.
  func eventFiles(skipping others: [String?] = []) throws(Diagnostic) -> [String] {
    try EventFiles.expand(
      positionals("EVENT"), skipping: (others + [value("scenes")]).compactMap { $0 },
      report: Terminal.report)
  }
}

extension PolicyLoader {
  func loadReportingWarnings(_ path: String) throws(Diagnostic) -> Policy {
    let policy = try load(path: path)
    for warning in policy.warnings { Terminal.report(warning) }
    return policy
  }
}
