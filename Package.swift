// swift-tools-version: 6.0

import PackageDescription

let package = Package(
  name: "scene-policy",
  platforms: [.iOS(.v18), .macOS(.v15), .macCatalyst(.v18), .visionOS(.v2)],
  products: [
    .library(name: "SceneCore", targets: ["SceneCore"]),
    .library(name: "PolicyHost", targets: ["PolicyHost"]),
    .executable(name: "scene-policy", targets: ["scene-policy"]),
  ],
  targets: [
    .systemLibrary(
      name: "CLua", pkgConfig: "lua5.4",
      providers: [.apt(["liblua5.4-dev"]), .brew(["lua@5.4"])]),
    .target(name: "LuaSandbox", dependencies: ["CLua"]),
    .target(name: "SceneCore"),
    .target(
      name: "PolicyHost", dependencies: ["SceneCore", "LuaSandbox"],
      resources: [
        .embedInCode("Specs/assertions.lua")
      ]),
    .executableTarget(name: "scene-policy", dependencies: ["PolicyHost"]),
    .testTarget(name: "PolicyHostTests", dependencies: ["PolicyHost", "scene-policy", "CLua"]),
  ],
  swiftLanguageModes: [.v6]
)
