import Foundation

/// A screen's name and params, on their way between a decision and a generated enum.
public struct ScreenData: Sendable {
  /// As the policy spells it.
  public let name: String
  @usableFromInline let members: JSONObject

  /// Gathers a screen's params.
  public init(_ name: String, _ params: KeyValuePairs<String, any ScreenValue> = [:]) {
    self.name = name
    members = JSONObject(screenValues: params).overlaying([Screen.key: .string(name)])
  }

  package init?(_ data: JSONValue) {
    guard let members = data.object, let name = members[Screen.key]?.string else { return nil }
    self.name = name
    self.members = members
  }

  /// The data of a decision that shows the screen.
  public var json: JSONValue { .object(members) }

  /// One of the params.
  public subscript<Value: ScreenValue>(param: String) -> Value {
    // Compiled with the app's own types, it need not look them up each time.
    @inlinable get throws {
      guard let value = Value(screenValue: members[param] ?? .null) else {
        throw wrongType(of: param)
      }
      return value
    }
  }

  @usableFromInline func wrongType(of param: String) -> Diagnostic {
    Diagnostic(
      .wrongType, "\(param.quoted) of screen \(name.quoted) has another type in this build")
  }

  /// The error for a name that the enum lacks.
  public var unknownScreen: Diagnostic {
    Diagnostic(.unknownScreen, "this build has no screen \(name.quoted)")
  }
}

extension JSONObject {
  /// Gathers the values that are not nil.
  @_optimize(speed) public init(screenValues: KeyValuePairs<String, any ScreenValue>) {
    self.init()
    for (key, given) in screenValues {
      let value = given.screenValue
      if !value.isNull { self[key] = value }
    }
  }
}

/// A Swift type for one of a policy's types.
public protocol ScreenValue {
  /// Nil if the value has another type.
  init?(screenValue: JSONValue)
  /// The value as the policy has it.
  var screenValue: JSONValue { get }
}

extension String: ScreenValue {
  public init?(screenValue: JSONValue) {
    guard let text = screenValue.string else { return nil }
    self = text
  }

  public var screenValue: JSONValue { .string(self) }
}

extension Int: ScreenValue {
  public init?(screenValue: JSONValue) {
    guard let number = screenValue.integer else { return nil }
    self = number
  }

  public var screenValue: JSONValue { .integer(self) }
}

extension Double: ScreenValue {
  public init?(screenValue: JSONValue) {
    guard let number = screenValue.double else { return nil }
    self = number
  }

  public var screenValue: JSONValue { .double(self) }
}

extension Bool: ScreenValue {
  public init?(screenValue: JSONValue) {
    guard let flag = screenValue.bool else { return nil }
    self = flag
  }

  public var screenValue: JSONValue { .bool(self) }
}

extension UUID: ScreenValue {
  public init?(screenValue: JSONValue) { self.init(uuidString: screenValue.string ?? "") }

  public var screenValue: JSONValue { .string(uuidString.asciiLowercased) }
}

extension URL: ScreenValue {
  public init?(screenValue: JSONValue) { self.init(string: screenValue.string ?? "") }

  public var screenValue: JSONValue { .string(absoluteString) }
}

extension JSONValue: ScreenValue {
  public init(screenValue: JSONValue) { self = screenValue }

  public var screenValue: JSONValue { self }
}

extension Optional: ScreenValue where Wrapped: ScreenValue {
  @inlinable public init?(screenValue: JSONValue) {
    // A newer policy may give a choice that this build lacks, which then counts as absent.
    if case .null = screenValue { self = .none } else { self = Wrapped(screenValue: screenValue) }
  }

  public var screenValue: JSONValue { self?.screenValue ?? .null }
}

extension Array: ScreenValue where Element: ScreenValue {
  public init(screenValue: JSONValue) {
    self = screenValue.array?.compactMap(Element.init(screenValue:)) ?? []
  }

  public var screenValue: JSONValue { .array(map(\.screenValue)) }
}

/// The enum that is generated for a `one_of`.
public protocol ScreenChoice: ScreenValue, RawRepresentable<String>, Hashable, Sendable, Codable,
  CaseIterable
{}

extension ScreenChoice {
  public init?(screenValue: JSONValue) {
    guard let text = screenValue.string else { return nil }
    self.init(rawValue: text)
  }

  public var screenValue: JSONValue { .string(rawValue) }
}
