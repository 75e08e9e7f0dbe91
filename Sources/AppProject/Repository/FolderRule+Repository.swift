import Foundation
import SceneCore

// The folders of a repository that hold other people's files, or what a build made.
extension FolderRule {
  static let vendored = FolderRule(
    SkipReason("vendored-folder", "vendored folder", "vendored folders", .named)
  ) { path in
    [
      "carthage", "vendor", "vendors", "vendored", "thirdparty", "3rdparty", "sourcepackages",
      "bowercomponents", "sitepackages",
    ].contains(path.fileName.asciiLowercased.filter { !" _-".contains($0) })
  }

  static let built = FolderRule(
    SkipReason("built-product", "built product", "built products", .countOnly)
  ) { path in
    [
      "app", "appex", "framework", "xcframework", "xcarchive", "xcresult", "xctest", "dSYM",
    ]
    .contains(path.fileExtension)
      // A site's folder may be named for its host, as in `example.app`.
      && (path.fileExtension != "app"
        || FileStatus("\(path)/\(wellKnownName)") == nil
          && ["Info.plist", "Contents"].contains { FileStatus("\(path)/\($0)") != nil })
  }

  /// CMake writes an Xcode project there, in which every test and tool is an app.
  static let cmakeOutput = FolderRule(built.reason) { FileStatus("\($0)/CMakeCache.txt") != nil }

  /// The submodules of the repository at `root`.
  static func submodules(of root: String) -> FolderRule {
    let text = SearchableText(path: FilePaths.resolve(".gitmodules", from: root), upTo: 1 << 20)
    let paths = (text?.lines ?? []).compactMap { line -> String? in
      let parts = line.split(separator: "=", maxSplits: 1)
        .map { $0.trimmingCharacters(in: .whitespaces) }
      return parts.count == 2 && parts[0] == "path" ? FilePaths.resolve(parts[1], from: root) : nil
    }
    return FolderRule(vendored.reason, where: { [paths = Set(paths)] in paths.contains($0) })
  }

  /// What the .gitignore files in `root` and below ignore. A generated project is still wanted.
  static func ignored(below root: String) -> FolderRule {
    let files = IgnoreFiles(root: root)
    return FolderRule(SkipReason("ignored-folder", "ignored folder", "ignored folders", .named)) {
      $0.fileExtension != "xcodeproj" && $0.fileName != wellKnownName && files.ignore(folder: $0)
    }
  }
}
