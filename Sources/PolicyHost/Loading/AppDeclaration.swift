import SceneCore

/// Reads `app { … }`.
enum AppDeclaration {
  static let keys = [
    "app_id", "multiple_scenes", "url_schemes", "activity_types", "document_types", "shortcuts",
    "lifecycle",
  ]

  /// - Parameters:
  ///   - table: The declaration.
  ///   - folder: The policy's folder, from which its paths start.
  ///   - definitions: Values for `$(NAME)` from the command line.
  ///   - warnings: Faults that do not stop the load.
  static func read(
    _ table: DeclarationTable, folder: PolicyFolder, definitions: [String: String],
    warnings: inout [Diagnostic]
  ) throws(Diagnostic) -> App {
    try table.checkKeys(keys)
    var app = App()
    app.id = try table.string("app_id")
    app.supportsMultipleScenes = try table.boolean("multiple_scenes") ?? true
    app.urlSchemes = try table.strings("url_schemes")
    app.activityTypes = try table.strings("activity_types")
    app.documentTypes = try table.strings("document_types")
    app.shortcuts = try table.json("shortcuts") { list throws(Diagnostic) in
      try list.elements().map(App.Shortcut.init)
    }
    app.lifecycle =
      try table.json("lifecycle") { name throws(Diagnostic) in
        try name.choice(of: App.Lifecycle.self)
      }
      ?? .uikit
    return app
  }
}
