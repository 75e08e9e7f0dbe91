// Codes that an app may want to tell apart are public. Features keep their own beside their code.
extension Diagnostic.Code {
  /// A file is missing or cannot be read.
  public static let unreadableFile = Self("unreadable-file")
  /// Text is not JSON.
  public static let jsonSyntax = Self("json-syntax")
  /// A predicate's format string does not parse.
  public static let predicateSyntax = Self("predicate-syntax")
  /// A policy is not valid Lua.
  public static let luaSyntax = Self("lua-syntax")
  /// Lua code raised an error.
  public static let luaRuntime = Self("lua-runtime")
  /// One of the ``Limits`` was passed.
  public static let limitExceeded = Self("limit-exceeded")
  /// A key or field has a name that means nothing in its place.
  public static let unknownKey = Self("unknown-key")
  /// A required key is absent.
  public static let missingKey = Self("missing-key")
  /// A value has the wrong type.
  public static let wrongType = Self("wrong-type")
  /// A value has the right type but is not allowed.
  public static let invalidValue = Self("invalid-value")
  /// A scene id, configuration name or rule name is used twice.
  public static let duplicateName = Self("duplicate-name")
  /// A configuration is named that the policy does not declare.
  public static let unknownConfiguration = Self("unknown-configuration")
  /// A scene is named that is not open.
  public static let sceneNotOpen = Self("scene-not-open")
  /// A condition uses a `$name` that has no value.
  public static let missingVariable = Self("missing-variable")
  /// A `can` or `prefers` condition uses something that Apple bans there.
  public static let unusableOnDevice = Self("unusable-on-device")
  /// A rule gave something that is not a decision, or one that the event does not allow.
  public static let invalidDecision = Self("invalid-decision")
}
