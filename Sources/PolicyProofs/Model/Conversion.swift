import SceneCore

/// How the engine makes one value from another's text, as it does a screen's `int` from a segment.
enum Conversion: Equatable {
  case type(ValueType)
  /// `:id<int>`, which takes no sign.
  case digits
  /// What stands between these two.
  case affixes(String, String)
  /// A `text` with this one field.
  case joined

  /// No text converts by two of different sorts.
  private var sort: ValueType.Base? {
    guard case .type(let type) = self else { return self == .digits ? .number : nil }
    guard type.count != .list else { return nil }
    return switch type.base {
    case .int, .number, .bool: .number
    case .uuid, .url: type.base
    case .string, .oneOf, .any: nil
    }
  }

  func excludes(_ other: Conversion) -> Bool {
    sort != nil && other.sort != nil && sort != other.sort
  }

  /// Every character of a text that converts is one of these; nil if there is no such short list.
  var alphabet: String? {
    switch self {
    case .digits: "0123456789"
    case .type(ValueType(.int)): "0123456789-"
    case .type(ValueType(.number)): "0123456789+-.eE"
    case .type(ValueType(.bool)): "01truefals"
    case .type(ValueType(.uuid)): "0123456789abcdefABCDEF-"
    case .type, .affixes, .joined: nil
    }
  }

  /// Texts that convert, for a witness.
  var samples: [String] {
    guard case .type(let type) = self else { return self == .digits ? ["1"] : [] }
    return type.samples
  }

  /// The text that has `inner` as its value.
  func spelling(_ inner: String) -> String {
    if case .affixes(let prefix, let suffix) = self { prefix + inner + suffix } else { inner }
  }
}

extension ValueType {
  /// Texts of this type, which between them tell it from every other.
  package var samples: [String] {
    switch base {
    case .string, .any: ["x"]
    case .int: ["1", "-1", "2"]
    case .number: ["1.5", "1"]
    case .bool: ["true", "false"]
    case .uuid: [RoutePattern.Constraint.uuid.example]
    case .url: ["app://x"]
    case .oneOf: choices
    }
  }

  /// Equal for two types that take the same values.
  var normalized: ValueType {
    ValueType(
      base, count == .list ? .list : .one, choices: choices.sorted { $0.precedesByBytes($1) })
  }

  /// Exact, as `==` is not: Swift equates texts that are composed differently.
  var json: JSONValue { [.string(name), JSONValue(normalized.choices)] }

  fileprivate var isText: Bool { count != .list && [.string, .uuid, .url, .oneOf].contains(base) }
}

extension EventSpace {
  /// What a param of `type` makes of `value`, and the events for which that is not nil.
  ///
  /// - Parameter isRequired: Whether the value matters only for those events.
  func converting(_ value: JSONValue, to type: ValueType, isRequired: Bool = false)
    -> (value: JSONValue, fits: Formula)
  {
    let cases = value.cases.map {
      events, value -> (events: Formula, value: JSONValue, fits: Formula) in
      guard value.hasField else {
        let converted = type.converting(value) ?? .null
        return (events, converted, Formula(!converted.isNull))
      }
      guard let source = value.variable else {
        // A list or a table that has fields inside.
        guard type.count != .list else {
          return (
            events, JSONValue(variable: unknownValue(named: "\(value) as \(type.normalized.json)")),
            .yes
          )
        }
        return type.base == .any ? (events, value, .yes) : (events, .null, .no)
      }
      let index = variable(for: source, as: type.normalized)
      let fits = exactFit(of: source, to: type)
      return (
        events, JSONValue(variable: isRequired && fits != nil ? source : index),
        fits ?? isSet(index)
      )
    }
    return (
      JSONValue(cases: cases.map { ($0.events, $0.value) }),
      store.any(cases.map { store.all($0.events, $0.fits) })
    )
  }

  /// Nil unless the type leaves a text as it is.
  private func exactFit(of source: Int, to type: ValueType) -> Formula? {
    guard type.count != .list else { return nil }
    if type.base == .oneOf { return store.text(source, isOneOf: type.choices) }
    guard type.base == .string else { return nil }
    return solver.untyped.contains(source) ? store.isText(source) : isSet(source)
  }

  func variable(for source: Int, as type: ValueType) -> Int {
    let known = variables[source].derivation?.conversion
    let isSame =
      type.base == .any || type.base == .string && !solver.untyped.contains(source)
      || known == .type(type) && type.base != .oneOf
      || known == .digits && [.int, .number].contains(type.base)
    if isSame, type.count != .list { return source }
    let value = { (text: String) in type.converting(.string(text)) ?? .null }
    return variable(.type(type), of: source, named: type.json.description, value: value) { index in
      let fit = exactFit(of: source, to: type).map { !store.differ($0, isSet(index)) } ?? .yes
      let needs = type.isText ? store.isText(source) : type.count == .list ? .yes : isSet(source)
      let choices = type.count == .list ? [] : type.choices
      return store.all(
        [
          fit, store.implies(isSet(index), needs), type.count == .list ? isSet(index) : .yes,
          typing(index, as: type),
        ]
          + choices.map { !store.differ(store.text(index, is: $0), store.text(source, is: $0)) })
    }
  }

  /// The number that a text of digits spells, or nil.
  func variable(forDigitsIn source: Int) -> Int {
    let value = { (text: String) in JSONValue(text.decimalValue) }
    return variable(.digits, of: source, named: "digits", value: value) { index in
      solver.untyped.insert(index)
      wholeNumbers.insert(index)
      return store.implies(
        isSet(index), store.all(store.atom(.atLeast(0), of: index), isSet(source)))
    }
  }

  /// What stands between the two in a text; nil if nothing does.
  func variable(between prefix: String, and suffix: String, in source: Int) -> Int {
    func inner(_ text: String) -> JSONValue {
      guard RoutePattern.Segment.affixed("", .text, prefix: prefix, suffix: suffix).matches(text)
      else { return .null }
      return .string(
        String(
          decoding: text.utf8.dropFirst(prefix.utf8.count).dropLast(suffix.utf8.count),
          as: UTF8.self))
    }
    return variable(
      .affixes(prefix, suffix), of: source, named: JSONValue([prefix, suffix]).description,
      value: inner
    ) {
      store.all(
        !store.differ(isSet($0), text(source, between: prefix, and: suffix)),
        !store.text($0, is: ""))
    }
  }

  func text(_ source: Int, between prefix: String, and suffix: String) -> Formula {
    store.text(source, is: prefix, then: [.anyScalar, .anyRun] + PatternPiece.literal(suffix))
  }

  private func variable(
    _ conversion: Conversion, of source: Int, named name: String,
    value: @escaping (String) -> JSONValue?,
    fact: (Int) -> Formula
  ) -> Int {
    let derivation = Derivation(source: source, conversion: conversion, value: value)
    return variable(
      named: "\(source) as \(name)", Variable(meaning: .unmodelled, derivation: derivation),
      fact: fact)
  }

  /// That a variable is nil or has `type`.
  func typing(_ index: Int, as type: ValueType) -> Formula {
    if !type.isText { solver.untyped.insert(index) }
    if type.base == .int, type.count != .list { wholeNumbers.insert(index) }
    let values: Formula =
      switch type.base {
      case _ where type.count == .list: store.atom(.isCollection, of: index)
      case .string, .uuid, .url: store.isText(index)
      case .oneOf: store.text(index, isOneOf: type.choices)
      case .int, .number:
        store.any(store.atom(.atLeast(0), of: index), store.atom(.atMost(0), of: index))
      case .bool: store.any(formula(index, is: true), formula(index, is: false))
      case .any: .yes
      }
    return store.implies(isSet(index), values)
  }

  /// What two conversions of one text say of each other.
  func relation(of conversion: Conversion, _ index: Int, to other: Conversion, _ otherIndex: Int)
    -> Formula
  {
    switch (conversion, other) {
    case (.digits, .type(ValueType(.int))):
      let source = variables[index].derivation?.source ?? index
      let isPositive = store.all(store.isText(source), store.atom(.atLeast(1), of: otherIndex))
      return store.all(
        store.implies(isSet(index), store.atom(.atLeast(0), of: otherIndex)),
        store.implies(isPositive, isSet(index)))
    case (.digits, .type(ValueType(.number))), (.type(ValueType(.int)), .type(ValueType(.number))):
      return store.implies(isSet(index), isSet(otherIndex))
    default: return conversion.excludes(other) ? !store.all(isSet(index), isSet(otherIndex)) : .yes
    }
  }

  // MARK: text

  /// The value of `text { … }`.
  ///
  /// - Parameter parts: Each with whether it is percent-encoded, as a link's fields are.
  func joining(_ parts: [(value: JSONValue, isEscaped: Bool)]) -> JSONValue {
    func piece(_ text: String?, isEscaped: Bool) -> String? {
      guard isEscaped else { return text }
      return text == "." || text == ".." ? nil : text?.percentEncoded(as: .value)
    }
    // Nil for each part that varies.
    var pieces: [String?] = []
    for (value, isEscaped) in parts {
      let text = piece(value.plainText, isEscaped: isEscaped)
      if text == nil, !value.hasField { return .null }
      if let text, let last = pieces.last ?? nil {
        pieces[pieces.count - 1] = last + text
      } else {
        pieces.append(text)
      }
    }
    let fields = parts.filter(\.value.hasField)
    guard !fields.isEmpty else { return .string(pieces.compactMap { $0 }.joined()) }

    var joined = Variable(meaning: .unmodelled)
    if fields.count == 1, let source = fields[0].value.variable {
      joined.derivation = Derivation(source: source, conversion: .joined) { [pieces] text in
        JSONValue(
          piece(text, isEscaped: fields[0].isEscaped).map { own in pieces.map { $0 ?? own }.joined()
          })
      }
    }
    joined.outline = fields[0].isEscaped ? pieces : nil
    let name = JSONValue.array(
      pieces.map { JSONValue($0) } + fields.map { [$0.value, .bool($0.isEscaped)] })
    let index = variable(named: "text \(name)", joined) { index in
      let outline = pieces.flatMap { $0.map(PatternPiece.literal) ?? [.anyRun] }
      let isWhole = store.all(fields.map { isPresent($0.value) })
      let isUsable = fields.map { field in
        events(for: field.value) { value in
          guard let part = value.variable else {
            return Formula(piece(value.plainText, isEscaped: field.isEscaped) != nil)
          }
          return store.all(
            [store.isText(part)]
              + (field.isEscaped ? [".", ".."].map { !store.text(part, is: $0) } : []))
        }
      }
      return store.all(
        store.implies(
          isSet(index), store.all(isWhole, store.pattern(outline, folding: [], of: index))),
        store.implies(store.all(isUsable), isSet(index)))
    }
    return JSONValue(variable: index)
  }
}
