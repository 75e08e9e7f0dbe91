import PolicyText
import SceneCore

extension FoundApp {
  private static let mostListed = 8

  /// A heading, and a line each for the life cycle, windows, schemes, domains and shortcuts.
  package func summary(style: TextStyle) -> [String] {
    let origin =
      switch source {
      case .project(let path, _, _, let configuration): "\(path), \(configuration)"
      case .expo(let path): "\(path), Expo"
      case .plist(let path, _): path
      }
    let id = plist?.bundleID.flatMap { $0.hasPrefix("$") && $0.hasSuffix(")") ? nil : ": \($0)" }
    let lifeCycle =
      switch lifeCycle {
      case .swiftUI: "SwiftUI"
      case .scenes: "UIKit, with scenes"
      case .noScenes: "UIKit, without scenes"
      case .unknown: "not known"
      }
    let rows = [
      ("life cycle", lifeCycle), ("windows", windows), ("schemes", Self.list(plist?.urlSchemes)),
      ("domains", Self.list(domains)), ("shortcuts", Self.list(plist?.shortcuts.map(\.type))),
    ]
    return [style(name, .bold) + style(" (\(origin))\(id ?? "")")]
      + rows.map { "  \($0 + String(repeating: " ", count: 12 - $0.count))\(style($1))" }
  }

  private var windows: String {
    let count = hasManyWindows.map { $0 ? "many" : "one" } ?? "not known"
    let names = (plist?.configurations ?? []).map { entry in
      let role = SceneRole(entry.role)
      let suffix = role == .application ? "" : " (\(role?.name ?? entry.role))"
      return (entry.name ?? "unnamed") + suffix
    }
    return names.isEmpty ? count : "\(count); configurations: \(Self.list(names))"
  }

  private static func list(_ names: [String]?) -> String {
    guard let names else { return "not known" }
    let unique = names.firstOfEach
    let more = unique.count > mostListed ? " and \(unique.count - mostListed) more" : ""
    let shown = unique.prefix(mostListed).map { $0.shortened(to: 80) }
    return unique.isEmpty ? "none" : shown.joined(separator: ", ") + more
  }

  package var json: JSONValue {
    func list(_ names: [String]?) -> JSONValue { names.map { JSONValue($0) } ?? .null }
    let configurations = plist?.configurations.map { entry -> JSONValue in
      ["name": JSONValue(entry.name), "role": .string(SceneRole(entry.role)?.name ?? entry.role)]
    }
    return [
      "name": .string(name), "path": .string(path),
      "build_configuration": JSONValue(source.configuration),
      "bundle_id": JSONValue(plist?.bundleID),
      "lifecycle": lifeCycle == .unknown ? .null : .string(lifeCycle.rawValue),
      "multiple_scenes": hasManyWindows.map(JSONValue.bool) ?? .null,
      "configurations": configurations.map(JSONValue.array) ?? .null,
      "url_schemes": list(plist?.urlSchemes), "associated_domains": list(domains),
      "shortcuts": list(plist?.shortcuts.map(\.type)),
    ]
  }
}
