import PolicyHost
import PolicyText

extension Catalog {
  var title: String { "Ways into \(bundleID ?? "the app")" }

  func commands(for entry: Entry) -> (openURL: String?, push: String?) {
    let app = bundleID?.shellWord ?? "BUNDLE_ID"
    return (
      entry.link.flatMap { $0.asLink == nil ? nil : "xcrun simctl openurl booted \($0.shellWord)" },
      entry.push.map { "printf %s \($0.description.shellWord) | xcrun simctl push booted \(app) -" }
    )
  }

  /// What every form but JSON says of an entry, beside its params.
  func facts(of entry: Entry) -> [(label: String, text: String)] {
    let commands = commands(for: entry)
    let rows: [(String, [String?])] = [
      ("Route", entry.routes), ("Requires", entry.requires),
      ("Parent", [entry.screen?.parent]),
      ("Also from", entry.rules.map(\.name)), ("Link", [entry.link]),
      ("Push", [entry.push?.description]),
      ("Simulator", [commands.openURL, commands.push]),
    ]
    return rows.flatMap { label, texts in texts.compactMap { $0 }.map { (label, $0) } }
  }

  var json: JSONValue {
    func json(_ entry: Entry) -> JSONValue {
      let commands = commands(for: entry)
      let params = (entry.screen?.params ?? []).map { param in
        JSONValue.compact([
          "name": .string(param.name), "type": .string(param.type.name),
          "required": .bool(param.isRequired),
          "one_of": param.type.choices.isEmpty ? .null : JSONValue(param.type.choices),
          "default": param.fallback,
        ])
      }
      return [
        "name": .string(entry.name), "routes": JSONValue(entry.routes),
        "params": .array(params),
        "requires": JSONValue(entry.requires), "parent": JSONValue(entry.screen?.parent),
        "rules": JSONValue(entry.rules.map(\.name)), "link": JSONValue(entry.link),
        "push": entry.push ?? .null,
        "simctl": JSONValue(commands.openURL), "simctl_push": JSONValue(commands.push),
      ]
    }
    return [
      "version": .integer(JSONOutput.version),
      "screens": .array(entries.filter { $0.screen != nil }.map(json)),
      "rules": .array(entries.filter { $0.screen == nil }.map(json)),
      "shortcuts": .array(
        quickActions.map {
          ["type": .string($0.type), "title": JSONValue($0.title), "leads_to": JSONValue($0.entry)]
        }),
    ]
  }

  func lines(style: TextStyle) -> [String] {
    var blocks = entries.map { entry in
      let params = (entry.screen?.params ?? []).map {
        (label: "Param", text: "\($0.name): \($0.summary)")
      }
      return [style("\(entry.screen == nil ? "rule" : "screen") \(entry.name)", .bold)]
        + (params + facts(of: entry)).map { label, text in
          "  "
            + style(label.asciiLowercased + String(repeating: " ", count: 11 - label.count), .dim)
            + style(text)
        }
    }
    if !quickActions.isEmpty {
      blocks.append(
        [style("quick actions", .bold)]
          + quickActions.map { "  " + style("\($0.title ?? $0.type) → \($0.entry ?? "no rule")") })
    }
    return Array(blocks.joined(separator: [""]))
  }

  var markdown: [String] {
    var lines = ["# \(title.asMarkdown)"]
    for entry in entries {
      lines += ["", "## \(entry.name.asMarkdown)", ""]
      lines += (entry.screen?.params ?? []).map {
        "- **Param** \($0.name.asMarkdownCode): \($0.summary.asMarkdown)"
      }
      lines += facts(of: entry).map { "- **\($0.label)** \($0.text.asMarkdownCode)" }
    }
    guard !quickActions.isEmpty else { return lines }
    return lines + ["", "## Quick actions", ""]
      + quickActions.map {
        "- \(($0.title ?? $0.type).asMarkdownCode): \($0.entry?.asMarkdownCode ?? "no rule")"
      }
  }
}

extension Param {
  /// Such as "a whole number; required".
  var summary: String {
    let value =
      type.base == .oneOf
      ? "one of " + type.choices.joined(separator: ", ")
      : type.base == .string ? "text" : type.phrase
    let need =
      type.count == .list
      ? "any number of them"
      : isRequired
        ? "required"
        : fallback.isNull ? "optional" : "\(fallback.plainText ?? fallback.description) if left out"
    return "\(value); \(need)"
  }
}

extension String {
  fileprivate var asMarkdown: String {
    printable.map {
      $0.isASCII && ($0.isPunctuation || $0.isSymbol) && !",;.".contains($0)
        ? "\\\($0)" : String($0)
    }.joined()
  }

  /// Its fence is longer than any run of backticks in it.
  fileprivate var asMarkdownCode: String {
    let longest = utf8.split { $0 != UInt8(ascii: "`") }.map(\.count).max() ?? 0
    let fence = String(repeating: "`", count: longest + 1)
    let space = longest == 0 ? "" : " "
    return fence + space + printable + space + fence
  }
}
