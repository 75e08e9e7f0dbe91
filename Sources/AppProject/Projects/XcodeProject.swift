import SceneCore

/// A project.pbxproj: a table of objects that name each other by id.
struct XcodeProject {
  struct Target {
    let id: String
    let name: String
    let object: PlistValue

    var isApplication: Bool {
      object["productType"]?.string == "com.apple.product-type.application"
    }
  }

  static let fileName = "project.pbxproj"

  /// The path of the project.pbxproj.
  let file: String
  let lines: LineIndex
  /// The `.xcodeproj`, or the file itself if it is in none.
  let path: String
  /// Where the project's paths start: `SRCROOT`.
  let sourceRoot: String
  let root: PlistValue
  private let objects: [String: PlistValue]

  init(_ file: SourceFile, limits: Limits) throws(Diagnostic) {
    let list = try PropertyList(plain: file, limits: limits)
    func invalid(_ fault: String, at value: PlistValue?) -> Diagnostic {
      list.diagnostic(
        .invalidProject, "this Xcode project cannot be read: \(fault)", severity: .error,
        at: value?.offset ?? 0, help: "restore it, or generate it again; Xcode cannot open it")
    }
    guard let entries = list.root["objects"]?.entries else {
      throw invalid("it has no `objects`", at: nil)
    }
    var objects = [String: PlistValue](minimumCapacity: entries.count)
    for entry in entries { objects[entry.key] = entry.value }
    let rootID = list.root["rootObject"]
    guard let root = rootID?.string.flatMap({ objects[$0] }), root["isa"]?.string == "PBXProject"
    else { throw invalid("its `rootObject` names no `PBXProject`", at: rootID) }
    self.file = file.path
    self.objects = objects
    self.root = root
    lines = LineIndex(list.text, path: file.path)

    var holder = FilePaths.folder(of: file.path)
    // From inside the `.xcodeproj`, the file's path does not show its name.
    if holder.isEmpty, let name = FilePaths.real(".")?.fileName, name.hasSuffix(".xcodeproj") {
      holder = "../\(name)"
    }
    let isBundled = holder.hasSuffix(".xcodeproj")
    path = isBundled ? holder : file.path
    let folder = isBundled ? FilePaths.folder(of: holder) : holder
    sourceRoot = FilePaths.resolve(
      root["projectDirPath"]?.string ?? "", from: folder.isEmpty ? "." : folder)
  }

  var name: String {
    path.fileName.hasSuffix(".xcodeproj") ? String(path.fileName.dropLast(10)) : "Project"
  }

  subscript(id: String?) -> PlistValue? { id.flatMap { objects[$0] } }

  /// The objects whose ids `owner` lists under `key`.
  func members(_ key: String, of owner: PlistValue?) -> [(id: String, object: PlistValue)] {
    (owner?[key]?.elements ?? []).compactMap(\.string).compactMap { id in
      objects[id].map { (id, $0) }
    }
  }

  var targets: [Target] {
    var seen: Set<String> = []
    return members("targets", of: root).filter { seen.insert($0.id).inserted }
      .map { Target(id: $0.id, name: $0.object["name"]?.string ?? $0.id, object: $0.object) }
  }

  private func configurations(of owner: PlistValue) -> [PlistValue] {
    members("buildConfigurations", of: self[owner["buildConfigurationList"]?.string]).map(\.object)
  }

  func configuration(named name: String, of owner: PlistValue) -> PlistValue? {
    configurations(of: owner).first { $0["name"]?.string == name }
  }

  func configurationNames(of target: Target) -> [String] {
    (configurations(of: root) + configurations(of: target.object))
      .compactMap { $0["name"]?.string }.firstOfEach
  }

  func defaultConfiguration(of target: Target) -> String {
    let names = configurationNames(of: target)
    let stated = [root, target.object].compactMap {
      self[$0["buildConfigurationList"]?.string]?["defaultConfigurationName"]?.string
    }
    return (stated + ["Release"]).first(where: names.contains) ?? names.first ?? "Release"
  }
}
