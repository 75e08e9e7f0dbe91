import PolicyHost

/// The files that `init` writes.
struct StarterProject: Sendable {
  struct File: Sendable {
    /// From the project's folder.
    let path: String
    let contents: String

    init(_ path: String, _ contents: String) {
      self.path = path
      self.contents = contents
    }

    fileprivate init(_ path: String, bytes: [UInt8]) {
      self.init(path, String(decoding: bytes, as: UTF8.self))
    }
  }

  /// A policy, its spec and their samples. Replace them to start from something else.
  var example = [
    File("policy.lua", bytes: PackageResources.policy_lua),
    File("policy_spec.lua", bytes: PackageResources.policy_spec_lua),
    File("push.apns", bytes: PackageResources.push_apns),
    File("scenes.json", bytes: PackageResources.scenes_json),
  ]

  /// The whole Lua API, for the Lua language server.
  static let definitions = [
    File(".luals/policy.lua", bytes: PackageResources.declarations_lua),
    File(".luals/objects.lua", bytes: PackageResources.objects_lua),
    File(".luals/spec.lua", bytes: PackageResources.spec_lua),
    File(".luals/assert.lua", bytes: PackageResources.assert_lua),
    File(".luals/always.lua", bytes: PackageResources.always_lua),
    File(".luals/ipad.lua", bytes: PackageResources.ipad_lua),
  ]

  var files: [File] {
    example + [
      File(".luarc.json", bytes: PackageResources.luarc_json),
      File(".luacheckrc", bytes: PackageResources.luacheckrc_txt),
    ] + Self.definitions
  }

  enum Change: Sendable {
    case written, updated, kept
  }

  /// Writes each file that is not there yet, and tells `report` what became of each.
  ///
  /// With `updating`, it also brings the definitions and luacheck's globals up to date.
  func write(
    into folder: String, updating: Bool, loader: PolicyLoader,
    report: (_ path: String, Change) -> Void
  ) throws(Diagnostic) {
    func write(_ file: File) throws(Diagnostic) {
      let path = FilePaths.resolve(file.path, from: folder)
      if try OutputFile(path).create(file.contents) {
        report(path, .written)
      } else if updating, let text = try newText(of: file, at: path) {
        try OutputFile(path).replace(with: text)
        report(path, .updated)
      } else {
        report(path, .kept)
      }
    }
    for file in files { try write(file) }
    let types: TypeDefinitions
    do {
      types = try TypeDefinitions(folder: folder, loader: loader)
    } catch {
      // Editor support is of most use for a policy that does not load yet. Its types stay as they were.
      var warning = error
      warning.severity = .warning
      if updating { Terminal.report(warning) }
      let path = FilePaths.resolve(TypeDefinitions.path, from: folder)
      return report(path, try OutputFile(path).create(TypeDefinitions([]).text) ? .written : .kept)
    }
    try write(File(TypeDefinitions.path, types.text))
  }

  /// Nil if the file needs no change.
  private func newText(of file: File, at path: String) throws(Diagnostic) -> String? {
    let isDefinition = file.path.hasPrefix(".luals/")
    guard isDefinition || file.path == ".luacheckrc" else { return nil }
    let old = String(decoding: try SourceFile(path: path, limits: Limits()).bytes, as: UTF8.self)
    let new = isDefinition ? file.contents : LuacheckGlobals.updating(old, from: file.contents)
    return new == old ? nil : new
  }
}
