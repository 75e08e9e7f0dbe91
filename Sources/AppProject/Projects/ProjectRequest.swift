import SceneCore

/// One app target of a project, in one build configuration.
package struct ProjectRequest {
  package var path: String
  package var target: String?
  package var configuration: String?
  /// Values that win over the project's, as on xcodebuild's command line.
  package var overrides: [String: String]

  package init(
    path: String, target: String? = nil, configuration: String? = nil,
    overrides: [String: String] = [:]
  ) {
    self.path = path
    self.target = target
    self.configuration = configuration
    self.overrides = overrides
  }

  /// Reads the project: an Xcode project, or Expo's app.json.
  ///
  /// - Parameter willRead: Told each file that the app depends on.
  package func app(limits: Limits, willRead: @escaping (String) -> Void = { _ in })
    throws(Diagnostic) -> ProjectApp
  {
    if path.fileExtension == "json" {
      guard target == nil, configuration == nil else {
        throw Diagnostic(
          .invalidValue, "Expo's \(path.quoted) has no targets or build configurations",
          help: "leave `target` and `build_configuration` out")
      }
      willRead(path)
      let file = try SourceFile(path: path, limits: limits)
      return try ExpoConfig(file, limits: limits, variables: overrides).app
    }
    guard ["xcodeproj", "pbxproj"].contains(path.fileExtension) else {
      throw Diagnostic(
        .invalidValue, "\(path.quoted) is not an Xcode project",
        help: "name an `.xcodeproj`, or Expo's app.json; otherwise give `plist` and `entitlements`")
    }
    if ProjectGenerator.hasOnlyNewFormat(path) {
      throw Diagnostic(
        .notRead, "\(path.quoted) has the new project.xcproj format, which is not read",
        help: "give `plist` and `entitlements` in place of `project`")
    }
    let files = ProjectFiles(limits: limits, willRead: willRead)
    return try ProjectResolver(path: path, files: files, overrides: overrides)
      .app(target: target, configuration: configuration)
  }
}
