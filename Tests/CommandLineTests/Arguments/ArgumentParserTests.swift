import PolicyHost
import Testing

@testable import scene_policy

@Suite struct ArgumentParserTests {
  private func parse(_ words: [String]) throws(UsageError) -> Arguments {
    try ArgumentParser.parse(words, for: .route)
  }

  private func failure(_ words: [String]) -> UsageError? {
    do {
      _ = try Program.sample.request(for: words)
      return nil
    } catch {
      return error
    }
  }

  @Test func optionsMayStandAnywhere() throws {
    let arguments = try parse(["--tag", "a", "p", "-e", "-", "--tag=b", "x", "--", "--tag", "--"])
    #expect(arguments.positional("POLICY") == "p")
    #expect(arguments.positionals("EVENT") == ["-", "x", "--tag", "--"])
    #expect(arguments.values("tag") == ["a", "b"])
    #expect(arguments.has("explain") && !arguments.has("target"))
    #expect(arguments.format == .text && arguments.limits == Limits())
  }

  @Test(arguments: ["", "-", "-x", "--other", "--", "a=b", "=", "\u{301}a"])
  func takesAnyValue(_ value: String) throws {
    #expect(try parse(["p", "--target", value]).value("target") == value)
    #expect(try parse(["p", "--target=\(value)"]).value("target") == value)
  }

  @Test(arguments: ["", "a=b", "\u{301}a"])
  func aDefinitionIsCutAtItsFirstEqualsSign(_ value: String) throws {
    let arguments = try ArgumentParser.parse(["p", "--define", "A=\(value)"], for: .verify)
    #expect(try arguments.policyLoader().definitions == ["A": value])
  }

  @Test(arguments: ["-", "", "-1<2", "-x < 2", "-(1) == -1"])
  func takesAsPositional(_ word: String) throws {
    #expect(try parse([word]).positional("POLICY") == word)
  }

  static let mistakes: [(line: String, message: String, help: String?)] = [
    ("ruote", "unknown command `ruote`", "did you mean `route`?"),
    ("zzz", "unknown command `zzz`", "expected `route`, `save` or `help`"),
    ("--verison", "expected a command, found `--verison`", "did you mean `--version`?"),
    ("--format json route", "expected a command, found `--format`", "options go after the command"),
    ("help rout", "invalid value `rout` for `COMMAND`", "did you mean `route`?"),
    ("route", "missing argument `POLICY`", nil),
    ("route p --explian", "unknown option `--explian`", "did you mean `--explain`?"),
    ("route p -explain", "unknown option `-explain`", "did you mean `--explain`?"),
    ("route p --ex", "unknown option `--ex`", "did you mean `--explain`?"),
    ("route p --\u{1B}[2J=1", "unknown option `--\\u{1B}[2J`", nil),
    ("route p --explain=no", "`--explain` takes no value", nil),
    ("route p --target", "`--target` needs a value", nil),
    (
      "route p --target -e", "`--target` needs a value", "if `-e` is the value, write `--target=-e`"
    ),
    ("route p --target= --target=", "`--target` was given more than once", nil),
    ("route p --format githbu", "invalid value `githbu` for `--format`", "did you mean `github`?"),
    (
      "save a --format github", "invalid value `github` for `--format`", "expected `text` or `json`"
    ),
    ("save a", "missing option `--to KIND`", "expected `json` or `cases`"),
    ("save a b", "unexpected argument `b`", "put quotes around an argument that has spaces"),
    ("save a --max-time 1", "unknown option `--max-time`", nil),
  ]

  @Test(arguments: mistakes.indices)
  func explainsMistakes(_ index: Int) {
    let (line, message, help) = Self.mistakes[index]
    #expect(failure(line.split(separator: " ").map(String.init)) == UsageError(message, help: help))
  }

  @Test(arguments: [["help", "route"], ["-h", "route"], ["route", "--bad", "--help"]])
  func findsHelp(_ words: [String]) throws {
    var topic: String?
    if case .help(let command) = try Program.sample.request(for: words) { topic = command?.name }
    #expect(topic == "route")
  }

  @Test func helpAfterTheTerminatorIsAnArgument() {
    #expect(failure(["save", "--", "--help"])?.message == "missing option `--to KIND`")
  }

  @Test func refusesOptionsThatExcludeEachOther() throws {
    let arguments = try parse(["p", "-e", "--tag", "a"])
    try arguments.allowOne(of: "explain", "target")
    #expect(throws: UsageError("`--explain` and `--tag` cannot be used together")) {
      try arguments.allowOne(of: "explain", "target", "tag")
    }
  }

  @Test func eachLimitHasItsOption() throws {
    var limits = Limits()
    (limits.steps, limits.time, limits.memory, limits.depth) = (7, 0.5, 64 << 20 + 1024, 512)
    (limits.eventSize, limits.fileSize) = (512, 1 << 30)
    (limits.printSize, limits.dataSize) = (64 << 20, 3 << 20)
    let words = [
      "p", "--max-steps=7", "--max-time=500ms", "--max-memory=65537KiB", "--max-depth=512",
      "--max-event-size=512", "--max-file-size=1g", "--max-print=64M", "--max-data=3 MiB",
    ]
    #expect(try parse(words).limits == limits)
  }

  @Test(arguments: [("0.5", 0.5), ("2s", 2), ("1.5ms", 0.0015), ("2min", 120)])
  func readsTimes(_ text: String, _ seconds: Double) throws {
    #expect(try parse(["p", "--max-time", text]).limits.time == seconds)
  }

  @Test(arguments: [
    ("--max-steps", ["0", "-1", "", "1.5", "1e3", "1k", "99999999999999999999", "٣"]),
    ("--max-time", ["0", "0ms", "-1", "nan", "inf", "1e400", ".", "1.2.3", "1h", "9999999999"]),
    ("--max-memory", ["0", "0M", "-1", "MiB", "1MB", "1.5M", "0x10", "9999999999999G"]),
    ("--max-depth", ["0", "513"]),
  ])
  func refusesBadLimits(_ option: String, _ values: [String]) {
    for value in values {
      let message = failure(["route", "p", option, value])?.message
      #expect(message == "invalid value `\(value)` for `\(option)`")
    }
  }
}
