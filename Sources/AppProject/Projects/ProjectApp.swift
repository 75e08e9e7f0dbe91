import SceneCore

/// An app's files, as Xcode would resolve them.
package struct ProjectApp {
  /// The Info.plist with the generated keys, or why it cannot be read.
  package var plist: Result<PropertyList, Diagnostic>
  /// Nil if the target has none.
  package var entitlements: Result<PropertyList, Diagnostic>?
  package var variables: [String: String]
  /// Faults of the project, and what it names that was not read.
  package var findings: [Diagnostic] = []
  var code = AppCode()
  var target: AppTarget?
  /// False if an absent file may hold some of its settings.
  var isComplete = true
  /// Absent xcconfig files that CocoaPods or Flutter would write. They hold no setting that matters.
  var unwrittenFiles: [String] = []
  /// Whether a script, such as Expo's app.config.js, may replace all of this. It is never run.
  var isOverridden = false
}
