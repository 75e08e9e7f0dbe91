import SceneCore

/// The open scenes in a `--scenes` file.
package struct ScenesFile: Sendable {
  package let scenes: [OpenScene]
  private let file: SourceFile

  package init(path: String, limits: Limits) throws(Diagnostic) {
    file = try SourceFile(path: path, limits: limits)
    scenes = try file.readingJSON(limits: limits, OpenScene.list)
  }

  /// Prepares the scenes, with a fault in one placed in this file.
  package func router(for policy: Policy) throws(Diagnostic) -> Router {
    try Router(policy: policy, scenes: scenes) { index, key in
      place(of: [.index(index), .key(key)])
    }
  }

  /// About strings where a configuration's default is a list: `IN` would look for a substring there.
  package func warnings(under policy: Policy) -> [Diagnostic] {
    var warnings: [Diagnostic] = []
    for index in scenes.indices {
      guard let place = policy.placeOfConfiguration(named: scenes[index].configuration) else {
        continue
      }
      let defaults = policy.configurations[place].userInfo
      for (key, value) in scenes[index].userInfo where value.string != nil {
        guard defaults[key]?.array != nil || defaults[key] == [:] else { continue }
        guard warnings.count < 10 else { return warnings }
        warnings.append(
          Diagnostic(
            .wrongType, "\(key.quoted) is a string here, but a list in the policy's defaults",
            severity: .warning, at: self.place(of: [.index(index), .key("user_info"), .key(key)]),
            help: "put it in `[ ]`"))
      }
    }
    return warnings
  }

  private func place(of path: [JSONNode.PathComponent]) -> SourcePlace {
    ((try? file.utf8()) ?? []).withUnsafeBufferPointer { bytes in
      let text = JSONText(bytes, at: SourcePlace(file: file.path))
      return JSONNode(.null, in: text, path: path).place()
    }
  }
}
