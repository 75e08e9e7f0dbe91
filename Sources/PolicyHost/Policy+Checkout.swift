import AppProject
import Foundation
import LuaPolicy
import SceneCore

// Wherever PolicyHost is imported, these take the place of LuaPolicy's, which are marked disfavoured.
extension Policy {
  /// Loads a policy from a checkout, with the project, plist and association files that it names.
  ///
  /// ```swift
  /// let policy = try Policy(contentsOf: URL(fileURLWithPath: "Routing/policy.lua"))
  /// ```
  public init(contentsOf url: URL, options: LoadingOptions = LoadingOptions()) throws(Diagnostic) {
    self = try options.loader(appFiles: AppFiles()).load(url)
  }

  /// Loads a policy from Lua text. Its modules and the app's files are read from the folder of `path`.
  public init(
    lua source: String, path: String = "policy.lua", options: LoadingOptions = LoadingOptions()
  ) throws(Diagnostic) {
    self = try options.loader(appFiles: AppFiles()).load(lua: source, path: path)
  }
}

extension PolicyLoader {
  /// A loader that reads the app's files too.
  package static func forCheckout(limits: Limits = Limits()) -> PolicyLoader {
    Policy.LoadingOptions(limits: limits).loader(appFiles: AppFiles())
  }
}
