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
      let place = try? file.readingJSON(limits: policy.limits) { node throws(Diagnostic) in
        try node.elements()[index][key]?.diagnostic(.invalidValue, "").location
      }
      return place ?? SourcePlace(file: file.path)
    }
  }
}
