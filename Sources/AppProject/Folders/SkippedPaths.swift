import SceneCore

/// All that was in the folders given to a command, and was not read.
package struct SkippedPaths: Sendable {
  private static let mostNamed = 3

  private var paths: [SkipReason: [String]] = [:]

  package init() {}

  package mutating func add(_ path: String, because reason: SkipReason) {
    paths[reason, default: []].append(path)
  }

  private var groups: [(reason: SkipReason, paths: [String])] {
    paths.sorted { $0.key.code < $1.key.code }.map { reason, paths in
      // Folders that overlap give a path twice.
      return (reason, paths.firstOfEach)
    }
  }

  /// One for each path that the user probably meant to be read.
  package var findings: [Diagnostic] {
    groups.flatMap { reason, paths -> [Diagnostic] in
      guard case .finding(let severity, let cause, let help) = reason.mention else { return [] }
      return paths.map { path in
        Diagnostic(
          .skippedPath, "this was skipped: \(cause)", severity: severity,
          at: SourcePlace(file: path), help: help)
      }
    }
  }

  /// "skipped 1 hidden folder (`.git`), 2 files of other kinds"; nil if nothing was skipped.
  package var summary: String? {
    let counts = groups.map { reason, paths in
      let count = "\(paths.count) \(paths.count == 1 ? reason.singular : reason.plural)"
      guard reason.mention == .named else { return count }
      let names =
        paths.prefix(Self.mostNamed).map(\.quoted) + (paths.count > Self.mostNamed ? ["…"] : [])
      return "\(count) (\(names.joined(separator: ", ")))"
    }
    return counts.isEmpty ? nil : "skipped " + counts.joined(separator: ", ")
  }

  /// The count for each reason, by its code.
  package var json: JSONValue {
    .object(JSONObject(unique: groups.map { ($0.reason.code, .integer($0.paths.count)) }))
  }
}
