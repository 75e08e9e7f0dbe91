import SceneCore

/// Where a Lua policy's modules and app come from.
enum LuaOrigin {
  /// The files around it. `definitions` are values for their `$(NAME)`.
  indirect case folder(PolicyFolder, definitions: [String: String], appFiles: (any AppFileReading)?)
  case bundle(PolicyBundle)

  func module(named name: String) throws(Diagnostic) -> (path: String, source: [UInt8]) {
    switch self {
    case .folder(let folder, _, _): return try folder.module(named: name)
    case .bundle(let bundle):
      guard let module = bundle.sources.modules.first(where: { $0.name.hasSameBytes(as: name) })
      else {
        throw Diagnostic(
          .unreadableFile, "module \(name.quoted) is not in the bundle",
          help: "export the bundle again")
      }
      return (name.split(separator: ".").joined(separator: "/") + ".lua", module.source)
    }
  }

  /// What `app { … }` declares. A bundle has the result, since a built app lacks the files.
  func app(_ table: DeclarationTable, warnings: inout [Diagnostic]) throws(Diagnostic) -> App {
    switch self {
    case .bundle(let bundle): return bundle.app
    case .folder(let folder, let definitions, let appFiles):
      var members = JSONObject()
      for key in try table.keys(among: App.keys) { members[key] = try table.json(key) { $0.value } }
      let node = JSONNode(.object(members))
      do throws(Diagnostic) {
        guard let appFiles else { return try Self.appWithoutFiles(node, definitions: definitions) }
        // A large project takes time that is not the policy's.
        let read = try table.lua.pausingClock { () throws(Diagnostic) in
          try appFiles.app(declaredBy: node, at: table.place, in: folder, definitions: definitions)
        }
        warnings += read.warnings
        return read.app
      } catch {
        throw error.file == nil ? error.within(table.owner).placed(at: table.place) : error
      }
    }
  }

  private static func appWithoutFiles(_ node: JSONNode, definitions: [String: String])
    throws(Diagnostic) -> App
  {
    var app = App()
    var needsVariables = false
    try app.declare(node) { text in
      needsVariables = needsVariables || !definitions.isEmpty && text.hasUnresolvedVariable
      return text
    }
    guard
      let key = App.fileKeys.first(where: { node[$0] != nil })
        ?? (needsVariables ? "variables" : nil)
    else { return app }
    throw Diagnostic(
      .unreadableFile, "only the tools read \(key.quoted), since a built app has no such files",
      help:
        "ship the policy as a bundle, from `scene-policy export --to bundle`; on a Mac or Linux, import PolicyHost"
    )
  }
}
