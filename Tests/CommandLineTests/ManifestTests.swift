import SceneCore
import TestSupport
import Testing
import ToolSupport

struct ManifestTests {
  /// SwiftPM would not rebuild a target for a change to a module that it sees only through another.
  @Test func eachTargetNamesEveryModuleThatItCanSee() throws {
    let dump = try TemporaryFolder().shell(
      "swift package --package-path '\(Repository.root)' --scratch-path \"$PWD/build\" dump-package"
    )
    var dependencies: [String: Set<String>] = [:]
    for target in try JSONValue(parsing: dump.output)["targets"]?.array ?? [] {
      let names = target["dependencies"]?.array?.compactMap { $0["byName"]?.array?.first?.string }
      dependencies[try #require(target["name"]?.string)] = Set(names ?? [])
    }
    #expect(dependencies["scene-policy"]?.contains("SceneCore") == true)
    for (name, own) in dependencies {
      #expect(own.isSuperset(of: own.flatMap { dependencies[$0] ?? [] }), "\(name)")
    }
  }
}
