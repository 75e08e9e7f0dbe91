// swift-tools-version: 6.2

import PackageDescription

// LuaPolicy leaves Lua 5.4 to the app, and PolicyHost links the system's. This variable gives both
// a package instead, with a library named Lua: docs/embedding.md.
let ownLua = Context.environment["SCENE_POLICY_LUA_PACKAGE"]
let lua: Target.Dependency = ownLua == nil ? "SystemLua" : .product(name: "Lua", package: "Lua")

// Swift keeps all that is public in an app, used or not. With these the linker drops it as it does for
// C, and functions that are alike are merged across files. A dependency may have flags since SwiftPM 6.2.
let strippable = forRelease(
  ["-internalize-at-link", "-function-sections", "-enable-single-module-llvm-emission"]
    .flatMap { ["-Xfrontend", $0] })
// Most of SceneCore runs once or never. What every event runs is marked `@_optimize(speed)`.
let small = strippable + forRelease(["-Osize"])

func forRelease(_ flags: [String]) -> [SwiftSetting] {
  [.unsafeFlags(flags, .when(configuration: .release))]
}

// What an app and its tests link. These have no resources and make none of Apple's required-reason calls.
let runtime: [Target] = [
  .target(
    name: "LuaSandbox", dependencies: ownLua == nil ? [] : [lua],
    cSettings: ownLua == nil ? [] : [.define("SANDBOX_HAS_LUA_HEADERS")]),
  .target(name: "SceneCore", swiftSettings: small),
  .target(name: "PolicyText", dependencies: ["SceneCore"]),
  .target(name: "LuaPolicy", dependencies: ["SceneCore", "LuaSandbox"], swiftSettings: strippable),
  .target(name: "SceneDelivery", dependencies: ["SceneCore"], swiftSettings: strippable),
  .target(name: "SceneDeliveryTesting", dependencies: ["SceneDelivery"]),
]

// Resources are embedded in the code, so that the program needs no file beside it.
let tools: [Target] = [
  // Not named CLua: Lua packages use that name, and SwiftPM refuses two targets that share one.
  .systemLibrary(
    name: "SystemLua", path: "Sources/CLua", pkgConfig: "lua5.4",
    providers: [.apt(["liblua5.4-dev"]), .brew(["lua@5.4"])]),
  .target(name: "ModelPad", dependencies: ["SceneCore", "PolicyText"]),
  .target(
    name: "PolicyProofs", dependencies: ["SceneCore", "PolicyText", "LuaPolicy", "LuaSandbox"]),
  .target(name: "AppProject", dependencies: ["SceneCore", "PolicyText"]),
  .target(
    name: "PolicySpecs",
    dependencies: ["AppProject", "LuaPolicy", "ModelPad", "PolicyProofs", "PolicyText"],
    resources: [.embedInCode("Specs/assertions.lua")]),
  .target(name: "PolicyHost", dependencies: ["AppProject", "PolicySpecs", "PolicyProofs", lua]),
  .executableTarget(
    name: "scene-policy", dependencies: ["PolicyHost", "PolicyText", "ModelPad", "PolicyProofs"],
    resources: [
      .embedInCode("Catalog/catalog.css"),
      .embedInCode("Catalog/catalog.js"),
      // Links to pages in docs, from which `explain` takes its entries.
      .embedInCode("Manual/check.md"),
      .embedInCode("Manual/proofs.md"),
      .embedInCode("Manual/site.md"),
      .embedInCode("Starter/Definitions/always.lua"),
      .embedInCode("Starter/Definitions/assert.lua"),
      .embedInCode("Starter/Definitions/declarations.lua"),
      .embedInCode("Starter/Definitions/ipad.lua"),
      .embedInCode("Starter/Definitions/objects.lua"),
      .embedInCode("Starter/Definitions/spec.lua"),
      .embedInCode("Starter/Templates/luacheckrc.txt"),
      .embedInCode("Starter/Templates/luarc.json"),
      .embedInCode("Starter/Templates/policy.lua"),
      .embedInCode("Starter/Templates/policy_spec.lua"),
      .embedInCode("Starter/Templates/push.apns"),
      .embedInCode("Starter/Templates/scenes.json"),
    ]),
]

// The tests of what an app links start no process, so only the others may use ToolSupport.
let tests: [Target] = [
  .target(name: "TestSupport", dependencies: ["SceneCore"], path: "Tests/Support/TestSupport"),
  .target(
    name: "ToolSupport", dependencies: ["TestSupport", "PolicyHost", "PolicyText", "ModelPad"],
    path: "Tests/Support/ToolSupport"),
  .testTarget(name: "SceneCoreTests", dependencies: ["SceneCore", "TestSupport"]),
  .testTarget(
    name: "LuaPolicyTests", dependencies: ["LuaPolicy", "PolicyText", "SystemLua", "TestSupport"]),
  // Apple's own modules are compiled in Swift 5 mode, which changes what isolation is inferred.
  .target(
    name: "UIKitStandIn", path: "Tests/Support/UIKitStandIn",
    swiftSettings: [.swiftLanguageMode(.v5)]),
  .target(
    name: "SwiftUIStandIn", dependencies: ["UIKitStandIn"], path: "Tests/Support/SwiftUIStandIn",
    swiftSettings: [.swiftLanguageMode(.v5)]),
  .target(
    name: "ActivityKitStandIn", path: "Tests/Support/ActivityKitStandIn",
    swiftSettings: [.swiftLanguageMode(.v5)]),
  // Its folder Layer is a link to SceneDelivery's UIKit layer, which it compiles for the stand-in.
  .testTarget(
    name: "SceneDeliveryTests",
    dependencies: [
      "SceneDeliveryTesting", "UIKitStandIn", "SwiftUIStandIn", "ActivityKitStandIn", "LuaPolicy",
      "SystemLua", "ModelPad", "TestSupport",
    ],
    exclude: ["Recipes/routing.lua"],
    swiftSettings: [.define("UIKIT_STAND_IN"), .define("SWIFTUI_STAND_IN")]),
  .testTarget(name: "PolicyTextTests", dependencies: ["PolicyText", "ToolSupport"]),
  .testTarget(name: "ModelPadTests", dependencies: ["ModelPad", "ToolSupport"]),
  .testTarget(name: "PolicyProofsTests", dependencies: ["PolicyProofs", "ToolSupport"]),
  .testTarget(name: "AppProjectTests", dependencies: ["AppProject", "ToolSupport"]),
  .testTarget(name: "PolicySpecsTests", dependencies: ["PolicySpecs", "ToolSupport"]),
  .testTarget(name: "PolicyHostTests", dependencies: ["PolicyHost", "ToolSupport"]),
  .testTarget(
    name: "GeneratedSwiftTests", dependencies: ["SceneCore", "TestSupport"],
    exclude: ["awkward.lua"]),
  .testTarget(name: "CommandLineTests", dependencies: ["scene-policy", "ToolSupport"]),
  .testTarget(
    name: "ReleasedTests", dependencies: ["scene-policy"], path: "Tests/Released",
    exclude: ["Fixtures"]),
]

// The sanitizers need only the tests of what an app links, and `swift test` builds all that it sees.
let testsOnlyRuntime = Context.environment["SCENE_POLICY_RUNTIME_TESTS"] != nil
let runtimeTests = [
  "SystemLua", "ModelPad", "TestSupport", "UIKitStandIn", "SwiftUIStandIn", "ActivityKitStandIn",
  "SceneCoreTests", "LuaPolicyTests", "SceneDeliveryTests",
]

let package = Package(
  name: "scene-policy",
  platforms: [.iOS(.v15), .macOS(.v15), .macCatalyst(.v15), .visionOS(.v1)],
  // Each names the modules of its public types, so that an app is rebuilt when they change.
  products: [
    .library(name: "SceneCore", targets: ["SceneCore"]),
    .library(name: "LuaPolicy", targets: ["LuaPolicy", "SceneCore"]),
    .library(name: "PolicyText", targets: ["PolicyText", "SceneCore"]),
    .library(name: "SceneDelivery", targets: ["SceneDelivery", "SceneCore"]),
    .library(
      name: "SceneDeliveryTesting", targets: ["SceneDeliveryTesting", "SceneDelivery", "SceneCore"]),
    // For an app's own dynamic framework, which holds these together with a Lua: docs/embedding.md.
    .library(name: "StaticRuntime", type: .static, targets: ["LuaPolicy", "SceneDelivery"]),
    .library(name: "PolicyHost", targets: ["PolicyHost", "PolicySpecs", "LuaPolicy", "SceneCore"]),
    .executable(name: "scene-policy", targets: ["scene-policy"]),
  ],
  dependencies: ownLua.map { [.package(name: "Lua", path: $0)] } ?? [],
  targets: runtime + tools + tests,
  swiftLanguageModes: [.v6]
)

if testsOnlyRuntime {
  package.products = []
  package.targets = runtime + (tools + tests).filter { runtimeTests.contains($0.name) }
}

// SwiftPM rebuilds a target only when a module that it names itself has changed. So each names all
// that it can see, or a build after an update could link two layouts of one type, and crash.
// Each target is listed after those that it depends on.
var visible: [String: [String]] = [:]
for target in package.targets {
  var names: [String] = []
  for case .byNameItem(let name, _) in target.dependencies { names.append(name) }
  let indirect = Set(names.flatMap { visible[$0] ?? [] }).subtracting(names).sorted()
  target.dependencies += indirect.map { .byName(name: $0) }
  visible[target.name] = names + indirect
}
