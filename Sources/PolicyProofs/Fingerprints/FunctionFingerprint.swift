import LuaPolicy
import SceneCore

/// A function's code and all that it can reach, without its lines or the names of its locals.
struct FunctionFingerprint: Sendable {
  /// A key path that the code follows, from a value that is not known. A nil key is any element.
  struct Read: Sendable, Hashable {
    var keys: [String?]
    /// What it compares the value with.
    var value: JSONValue?
  }

  /// Functions with equal contents act alike on equal inputs, if nothing else has run before them.
  /// Nil if it reaches something that cannot be described.
  var contents: [UInt8]? = []
  /// The address of each table, closure and variable in it, in order. Functions that run for the same
  /// event can pass values through those that they share.
  var addresses: [Int] = []
  /// Whether it can catch an error, whose text has the lines and names that `contents` leaves out.
  var catchesErrors = false
  /// Whether it can reach `redirect`, or a decision made with that.
  var mayRedirect = false
  /// The event's fields that it reads, if it only compares them with `==`, and has no way to make a
  /// text but by indexing with one of ``keysThatMakeText``. Otherwise nil.
  var comparedFields: [String]?
  var keysThatMakeText: [String] = []
  /// Hints for a search: the strings and numbers in it, and the key paths that it seems to read.
  var literals: [JSONValue] = []
  var reads: [Read] = []
}

extension LuaRuntime {
  func fingerprint(ofFunction handle: Int) -> FunctionFingerprint {
    inspecting(function: handle) { function in
      var walk = FingerprintWalk(lua, objects)
      return walk.fingerprint(of: function)
    }
  }
}
