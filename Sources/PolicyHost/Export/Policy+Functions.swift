import SceneCore

extension Diagnostic.Code {
  package static let notExportable = Self("not-exportable")
}

extension Policy {
  /// An error for each function, which is what stops an export, with what to write in its place.
  package var exportObstacles: [Diagnostic] {
    func obstacle(_ what: String, at place: SourcePlace, help: String) -> Diagnostic {
      Diagnostic(
        .notExportable, "\(what) is a function, which needs Lua to run", at: place, help: help)
    }
    let isSwiftUI = app.lifecycle == .swiftui
    var obstacles: [Diagnostic] = []
    for scene in configurations {
      let conditions = [
        (isSwiftUI ? "allowing" : "can", scene.can),
        (isSwiftUI ? "preferring" : "prefers", scene.prefers),
      ]
      for case (let key, .function(let place, _)) in conditions {
        obstacles.append(
          obstacle(
            "`\(key)` of \(scene.name.quoted)", at: place,
            help: isSwiftUI
              ? "list the strings, or use the `uikit` life cycle with `SELF CONTAINS[cd] $name`"
              : "read the scene's `user_info` with `$name`, as in `\(key) = \"SELF IN $tabs\"`"))
      }
      if case .function(let place, _) = scene.accepts {
        obstacles.append(
          obstacle(
            "`accepts` of \(scene.name.quoted)", at: place,
            help: "list the types, with one configuration for each different list"))
      }
    }
    for rule in rules {
      guard case .function(_, let place) = rule.body else { continue }
      obstacles.append(
        obstacle(
          "`decide` of rule \(rule.name.quoted)", at: place,
          help: "put its tests in `when`, and read the event with `field`, as in "
            + "`decide = resolve(field \"payload.link\")`"))
    }
    return obstacles
  }
}
