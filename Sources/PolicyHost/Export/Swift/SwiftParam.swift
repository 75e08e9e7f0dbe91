import SceneCore

/// A screen's param or a key of the context, as the generated file declares it.
struct SwiftParam {
  /// The enum for a `one_of`.
  struct Choices {
    let name: SwiftName
    let cases: [(name: SwiftName, text: String)]
  }

  let param: Param
  let name: SwiftName
  let choices: Choices?

  /// - Parameters:
  ///   - params: All of one owner's.
  ///   - owner: The screen's name, or `context`.
  ///   - place: Where the owner is declared.
  ///   - types: The scope of the enums for choices.
  static func list(
    _ params: [Param], of owner: String, at place: SourcePlace, types: inout SwiftScope
  ) throws(Diagnostic) -> [SwiftParam] {
    var names = SwiftScope("the names in \(owner.quoted)")
    return try params.map { param throws(Diagnostic) in
      let name = try names.member(param.name, at: place)
      guard param.type.base == .oneOf else {
        return SwiftParam(param: param, name: name, choices: nil)
      }
      let type = SwiftName(type: owner, param.name)
      try types.claim(type, for: "\(owner).\(param.name)", at: place)
      var cases = SwiftScope("the choices of \(param.name.quoted)")
      let all = try param.type.choices.map { text throws(Diagnostic) in
        (try cases.member(text, at: place), text)
      }
      return SwiftParam(param: param, name: name, choices: Choices(name: type, cases: all))
    }
  }

  var type: String {
    let base =
      switch param.type.base {
      case .string: "String"
      case .int: "Int"
      case .number: "Double"
      case .bool: "Bool"
      case .uuid: "UUID"
      case .url: "URL"
      case .oneOf: choices?.name.bare ?? ""
      case .any: "SceneCore.JSONValue"
      }
    switch param.type.count {
    case .one: return base
    case .optional: return "\(base)?"
    case .list: return "[\(base)]"
    }
  }

  /// As it stands in a case or an initializer: `tab: ProductTab = .details`.
  var declaration: String {
    "\(name.asParameter): \(type)" + (defaultValue.map { " = \($0)" } ?? "")
  }

  /// Nil if a caller must give it.
  var defaultValue: String? {
    guard param.type.count == .one else { return param.type.count == .list ? "[]" : "nil" }
    let value = param.fallback
    guard !value.isNull else { return nil }
    switch param.type.base {
    case .string: return value.string?.swiftLiteral
    case .int, .number, .bool: return value.description
    case .uuid: return value.string.map { "UUID(uuidString: \($0.swiftLiteral))!" }
    case .url: return value.string.map { "URL(string: \($0.swiftLiteral))!" }
    case .oneOf: return choices?.cases.first { $0.text == value.string }.map { ".\($0.name.bare)" }
    case .any: return nil
    }
  }

  /// As it stands among the values that go to the policy: `"user_id": userId`.
  var pair: String { "\(param.name.swiftLiteral): \(name.escaped)" }
}

extension String {
  /// This text as a Swift string, on one line and with nothing in it that cannot be seen.
  var swiftLiteral: String {
    let escaped = unicodeScalars.map { scalar in
      if scalar == "\"" || scalar == "\\" { return "\\\(scalar)" }
      return scalar.isUnseen
        ? "\\u{\(String(scalar.value, radix: 16, uppercase: true))}" : String(scalar)
    }
    return "\"\(escaped.joined())\""
  }
}

extension Unicode.Scalar {
  /// Whether it could end a line of code, or make one read otherwise than it compiles.
  var isUnseen: Bool {
    [.control, .format, .lineSeparator, .paragraphSeparator].contains(properties.generalCategory)
  }
}
