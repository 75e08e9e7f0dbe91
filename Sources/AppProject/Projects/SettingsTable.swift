import SceneCore

/// The build settings of one target in one configuration, for a device.
///
/// Values are kept unexpanded, since a reference sees the settings of every level.
struct SettingsTable {
  /// Xcode supplies these when it signs, so they are not empty even if the project never sets them.
  private static let suppliedByXcode = ["AppIdentifierPrefix", "TeamIdentifierPrefix"]

  private(set) var values: [String: String]
  private(set) var places: [String: @Sendable () -> SourcePlace] = [:]
  /// False if a file that may define the app's own settings is absent.
  var isComplete = true
  var unwrittenFiles: [String] = []
  /// Each value given to the settings that name an app's files, whatever its conditions.
  private(set) var fileAssignments: [String] = []
  var findings: [Diagnostic] = []
  private let facts: [String: [String]]
  /// Bytes left for inherited text, since a value that inherits itself twice doubles at each line.
  private var budget = 16 << 20

  init(project: XcodeProject, target: String, configuration: String) {
    facts = [
      "sdk": ["iphoneos", "iphoneos27.0"], "config": [configuration], "arch": ["arm64"],
      "variant": ["normal"], "target": [target],
    ]
    values = [
      "TARGET_NAME": target, "TARGETNAME": target, "PROJECT_NAME": project.name,
      "PROJECT": project.name, "CONFIGURATION": configuration, "PLATFORM_NAME": "iphoneos",
      "EFFECTIVE_PLATFORM_NAME": "-iphoneos", "SRCROOT": ".", "SOURCE_ROOT": ".",
      "PROJECT_DIR": ".",
      "PRODUCT_NAME": "$(TARGET_NAME)", "EXECUTABLE_NAME": "$(PRODUCT_NAME)",
      "PRODUCT_MODULE_NAME": "$(PRODUCT_NAME:c99extidentifier)",
      "PRODUCT_BUNDLE_PACKAGE_TYPE": "APPL", "CFBundleIdentifier": "$(PRODUCT_BUNDLE_IDENTIFIER)",
      "TeamIdentifierPrefix": "$(DEVELOPMENT_TEAM).",
    ]
  }

  mutating func apply(_ assignment: SettingAssignment) throws(Diagnostic) {
    if assignment.name == "INFOPLIST_FILE" || assignment.name == "CODE_SIGN_ENTITLEMENTS" {
      fileAssignments.append(assignment.value)
    }
    guard assignment.applies(given: facts) else { return }
    let value = inheriting(assignment.value, as: assignment.name)
    guard budget > 0 else {
      throw Diagnostic(
        .limitExceeded, "the value of \(assignment.name.quoted) grows too long",
        at: assignment.place(), help: "look for values that inherit more than once")
    }
    values[assignment.name] = value
    places[assignment.name] = assignment.place
  }

  /// `text` with `$(inherited)`, and references to `name` itself, bound to the value so far.
  private mutating func inheriting(_ text: String, as name: String) -> String {
    var rest = Array(text.utf8)[...]
    var output: [UInt8] = []
    while let dollar = rest.firstIndex(of: UInt8(ascii: "$")), budget > 0 {
      output += rest[..<dollar]
      let opener = rest[dollar...].dropFirst().prefix(1).filter("({[".utf8.contains)
      let word = rest[(dollar + 1 + opener.count)...].prefix(while: \.isIdentifierByte)
      let written = rest[dollar..<word.endIndex]
      rest = rest[word.endIndex...]
      let isInherited = word.elementsEqual("inherited".utf8) || word.elementsEqual(name.utf8)
      let earlier = values[name] ?? ""
      if isInherited, opener.isEmpty || rest.first.map(")}]".utf8.contains) == true {
        budget -= earlier.utf8.count
        output += earlier.utf8
        rest = rest.dropFirst(opener.count)
      } else if isInherited, rest.first == UInt8(ascii: ":") {
        // In `$(inherited:lower)` the operator needs a setting, so the value so far gets a name.
        let alias = "\(name)__\(values.count)"
        values[alias] = earlier
        output += [UInt8(ascii: "$")] + opener + alias.utf8
      } else {
        output += written
      }
    }
    return String(decoding: output + rest, as: UTF8.self)
  }

  /// Expanded; nil if it is not set, or is empty.
  subscript(name: String) -> String? {
    guard values[name] != nil else { return nil }
    var settings = BuildSettings(values)
    let value = settings.expand("$(\(name))")
    return value.isEmpty ? nil : value
  }

  func flag(_ name: String) -> Bool? {
    guard let value = self[name], !value.hasUnresolvedVariable else { return nil }
    return value.utf8.first.map("YyTt123456789".utf8.contains)
  }

  /// Split at spaces, except in quotes.
  func words(_ name: String) -> [String] {
    var quote: Character?
    return (self[name] ?? "").split { character in
      if character == quote {
        quote = nil
      } else if quote == nil, character == "\"" || character == "'" {
        quote = character
      }
      return quote == nil && character.isWhitespace
    }
    .map { $0.filter { $0 != "\"" && $0 != "'" } }
  }

  /// Gives `texts` the values that Xcode would, and reports settings that need each other.
  ///
  /// Xcode takes a setting that nothing defines as empty. So does this where it is a suffix, as in
  /// `notes$(SUFFIX)`. Elsewhere it probably comes from CI, and stays unknown.
  mutating func settle(_ texts: [String]) {
    let texts = texts.filter { $0.utf8.contains(UInt8(ascii: "$")) }
    for _ in 0..<8 {
      var settings = BuildSettings(values)
      let unset = texts.flatMap { Self.suffixNames(in: settings.expand($0)) }
        .filter { values[$0] == nil && !Self.suppliedByXcode.contains($0) }
      if let cycle = settings.cycle {
        let finding = Diagnostic(
          .projectCycle, "these build settings form a cycle: \(cycle.chain)",
          at: cycle.lazy.compactMap { [places] in places[$0]?() }.first ?? SourcePlace(),
          help: "give one of them a value that needs none of the others")
        if !findings.contains(finding) { findings.append(finding) }
      }
      guard isComplete, !unset.isEmpty else { return }
      for name in unset { values[name] = "" }
    }
  }

  private static func suffixNames(in text: String) -> [String] {
    let bytes = Array(text.utf8)
    return bytes.indices.dropFirst().dropLast().compactMap { index in
      guard bytes[index] == UInt8(ascii: "$"), "({".utf8.contains(bytes[index + 1]),
        bytes[index - 1].isIdentifierByte
      else { return nil }
      let word = bytes[(index + 2)...].prefix(while: \.isIdentifierByte)
      let isWhole = bytes[word.endIndex...].first.map(")}:".utf8.contains) == true
      return isWhole ? String(decoding: word, as: UTF8.self) : nil
    }
  }
}
