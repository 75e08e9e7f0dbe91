import Foundation

/// A Lua policy in one file: its text, its modules', and the app as its files described it.
package final class PolicyBundle: Sendable {
  /// The Lua that a load ran.
  package struct Sources: Sendable {
    /// The policy's file name, without a folder, so that a bundle is the same on every machine.
    package var name: String
    package var main: [UInt8]
    /// By the name given to `require`.
    package var modules: [(name: String, source: [UInt8])] = []

    package init(name: String, main: [UInt8]) {
      self.name = name
      self.main = main
    }
  }

  /// The key that tells a bundle from an export.
  package static let key = "lua"

  package let sources: Sources
  package let app: App

  /// Whether `utf8` is a JSON object with a bundle's key.
  package static func describes(_ utf8: [UInt8]) -> Bool {
    (try? JSONNode.reading(utf8, limits: .deepest) { node, _ in node[key] != nil }) ?? false
  }

  package init(_ utf8: [UInt8], file: String?, limits: Limits) throws(Diagnostic) {
    let what = "a bundle"
    (sources, app) = try StoredFormat.reading(
      utf8, file: file, of: what, keys: [Self.key, "app"], limits: limits
    ) { node throws(Diagnostic) in
      if let stored = node["version"], stored.value != 1 {
        throw stored.diagnostic(
          .unsupportedVersion, "this release reads version 1 of a bundle, not \(stored.value)",
          help: "update scene-policy, or export the file again with this release")
      }
      return (
        try Sources(node.required(Self.key, in: what)), try App(node.required("app", in: what))
      )
    }
  }
}

extension PolicyBundle.Sources {
  fileprivate init(_ node: JSONNode) throws(Diagnostic) {
    let owner = "a bundle's `lua`"
    try node.checkKeys(["file", "source", "modules"], in: owner)
    self.init(
      name: try node.required("file", in: owner).string(),
      main: try Self.bytes(node.required("source", in: owner)))
    guard let stored = node["modules"] else { return }
    for (name, value) in try stored.object() {
      modules.append((name, try Self.bytes(stored.child(value, at: .key(name)))))
    }
  }

  fileprivate var json: JSONValue {
    let modules = JSONObject(merging: modules.map { ($0.name, Self.json($0.source)) })
    return [
      "file": .string(name), "source": Self.json(main), "modules": .object(modules.sortedByKey),
    ]
  }

  /// Lua's strings and comments may hold any bytes, and JSON's may not.
  private static func json(_ source: [UInt8]) -> JSONValue {
    source.withUnsafeBufferPointer(\.validText).map(JSONValue.string)
      ?? ["base64": .string(Data(source).base64EncodedString())]
  }

  private static func bytes(_ node: JSONNode) throws(Diagnostic) -> [UInt8] {
    guard let encoded = node["base64"] else { return Array(try node.string().utf8) }
    try node.checkKeys(["base64"], in: "a Lua source")
    guard let data = Data(base64Encoded: try encoded.string()) else {
      throw encoded.diagnostic(.invalidValue, "\(encoded.pathText.quoted) is not Base64")
    }
    return Array(data)
  }
}

extension Policy {
  /// The form that ``PolicyBundle`` reads; nil if the policy did not come from Lua.
  package var bundled: JSONValue? {
    sources.map { ["version": 1, PolicyBundle.key: $0.json, "app": app.json] }
  }
}
