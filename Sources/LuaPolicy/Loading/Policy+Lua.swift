import Foundation
import SceneCore

extension Policy {
  /// How a policy is loaded.
  ///
  /// ```swift
  /// let options = Policy.LoadingOptions(print: { logger.debug("\($0)") })
  /// let policy = try Policy(contentsOf: bundleURL, options: options)
  /// ```
  public struct LoadingOptions: Sendable {
    /// The bounds on loading, and on each decision.
    public var limits: Limits
    /// Values for `$(NAME)` in the app's files, which `PolicyHost` reads, as `--define` gives. They win over the policy's own
    /// `variables`. A bundle or an export already has the values that it was written with.
    public var variables: [String: String]
    /// Takes each line of Lua's `print`, in place of standard error. It runs on the deciding
    /// thread, once the decision's functions have returned.
    public var print: (@Sendable (String) -> Void)?

    /// Creates options.
    public init(
      limits: Limits = Limits(), variables: [String: String] = [:],
      print: (@Sendable (String) -> Void)? = nil
    ) {
      self.limits = limits
      self.variables = variables
      self.print = print
    }

    package func loader(appFiles: (any AppFileReading)? = nil) -> PolicyLoader {
      var loader = PolicyLoader(limits: limits)
      loader.definitions = variables
      loader.printSink = print
      loader.appFiles = appFiles
      return loader
    }
  }

  /// Loads what `scene-policy export --to bundle` wrote. It reads no other file.
  public init(bundle: Data, options: LoadingOptions = LoadingOptions()) throws(Diagnostic) {
    self = try options.loader().load(PolicyBundle(bundle, limits: options.limits), file: nil)
  }

  /// Loads the bundle that a generated file holds.
  public init(generatedBundle bundle: String) {
    self.init { try Policy(bundle: Data(bundle.utf8)) }
  }

  /// Loads a bundle, an export, or a Lua policy that names none of the app's files.
  ///
  /// ```swift
  /// let policy = try Policy(contentsOf: URL(fileURLWithPath: "routing.json"))
  /// ```
  ///
  /// A Lua policy's modules are read from its folder, now and never later.
  @_disfavoredOverload
  public init(contentsOf url: URL, options: LoadingOptions = LoadingOptions()) throws(Diagnostic) {
    self = try options.loader().load(url)
  }

  /// Loads a policy from Lua text.
  ///
  /// - Parameters:
  ///   - source: The policy.
  ///   - path: What diagnostics call it. Modules are read from its folder.
  ///   - options: The limits, and where `print` goes.
  @_disfavoredOverload
  public init(
    lua source: String, path: String = "policy.lua", options: LoadingOptions = LoadingOptions()
  ) throws(Diagnostic) {
    self = try options.loader().load(lua: source, path: path)
  }
}

extension PolicyBundle {
  /// Apart from the load, so that the copy of the text is freed before Lua needs memory.
  @inline(never) fileprivate convenience init(_ data: Data, limits: Limits) throws(Diagnostic) {
    try self.init(SourceFile(path: "", bytes: Array(data)).utf8(), file: nil, limits: limits)
  }
}

extension PolicyLoader {
  package func load(_ url: URL) throws(Diagnostic) -> Policy {
    guard url.isFileURL else {
      throw Diagnostic(.unreadableFile, "\(url.absoluteString.quoted) is not a file URL")
    }
    return try load(path: url.path)
  }

  package func load(lua source: String, path: String) throws(Diagnostic) -> Policy {
    guard source.utf8.count <= limits.fileSize else {
      throw limits.exceeded(.fileSize, at: SourcePlace(file: path))
    }
    return try load(lua: SourceFile(path: path, bytes: Array(source.utf8)))
  }
}
