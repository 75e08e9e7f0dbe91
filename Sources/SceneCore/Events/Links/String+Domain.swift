import Foundation

// The spellings of a domain. `URL` converts them only from iOS 17 on, and a gate must hold before.
extension String {
  private static let punycodePrefix = "xn--"

  /// This domain as DNS has it: in lower case and Punycode, with no dot at its end.
  package var asciiDomain: String { punycoded.withoutLastDot.asciiLowercased }

  /// This host in the brackets that a URL gives an IPv6 address; nil if it is none.
  package var ipv6Literal: String? { contains(":") ? "[\(self)]" : nil }

  /// This domain as people write it: in lower case and Unicode, with no dot at its end.
  package var unicodeDomain: String {
    let domain = asciiDomain
    guard domain.isInternationalDomain, !domain.isTooLongForDomain else { return domain }
    return domain.pieces(between: ".").map { label in
      guard label.hasPrefix(Self.punycodePrefix),
        let decoded = Punycode.decode(label.utf8.dropFirst(Self.punycodePrefix.utf8.count)),
        // `xn--shop-` is another name than `shop`.
        decoded.punycoded == label
      else { return label }
      return decoded
    }.joined(separator: ".")
  }

  package var isInternationalDomain: Bool {
    !withBytes(\.isASCII)
      || pieces(between: ".").contains { $0.asciiLowercased.hasPrefix(Self.punycodePrefix) }
  }

  /// This domain in Punycode. One that is all ASCII stays as it is.
  var punycoded: String {
    guard !withBytes(\.isASCII), !isTooLongForDomain else { return self }
    let mapped = precomposedStringWithCompatibilityMapping.lowercased()
      .precomposedStringWithCanonicalMapping.replacingOccurrences(of: "。", with: ".")
    // A sign such as `／` maps to one that would end the host.
    guard mapped.utf8.allSatisfy({ $0 >= 0x80 || $0.isInScheme || $0 == UInt8(ascii: "_") }) else {
      return self
    }
    return mapped.pieces(between: ".")
      .map { $0.withBytes(\.isASCII) ? $0 : Self.punycodePrefix + Punycode.encode($0) }
      .joined(separator: ".")
  }

  /// A name of dots alone keeps them.
  var withoutLastDot: String {
    guard utf8.last == .dot, utf8.contains(where: { $0 != .dot }) else { return self }
    return String(decoding: utf8.dropLast(), as: UTF8.self)
  }

  /// Punycode takes quadratic time.
  private var isTooLongForDomain: Bool { utf8.count >= 1024 }
}

/// RFC 3492, with the parameters that it sets for domains.
private enum Punycode {
  private static let digits = Array("abcdefghijklmnopqrstuvwxyz0123456789".utf8)

  static func encode(_ label: String) -> String {
    let points = label.unicodeScalars.map { Int($0.value) }
    var output = points.filter { $0 < 128 }.map { UInt8($0) }
    let basicCount = output.count
    if basicCount > 0 { output.append(.hyphen) }
    var written = basicCount
    var floor = 128
    var delta = 0
    var bias = 72
    for point in points.filter({ $0 >= 128 }).orderedSet {
      delta += (point - floor) * (written + 1)
      for other in points where other <= point {
        guard other == point else {
          delta += 1
          continue
        }
        var rest = delta
        for step in stride(from: 36, to: Int.max, by: 36) {
          let threshold = min(max(step - bias, 1), 26)
          if rest < threshold { break }
          output.append(digits[threshold + (rest - threshold) % (36 - threshold)])
          rest = (rest - threshold) / (36 - threshold)
        }
        output.append(digits[rest])
        written += 1
        bias = adaptedBias(delta, count: written, isFirst: written == basicCount + 1)
        delta = 0
      }
      delta += 1
      floor = point + 1
    }
    return String(decoding: output, as: UTF8.self)
  }

  static func decode(_ label: some BidirectionalCollection<UInt8>) -> String? {
    let hyphen = label.lastIndex(of: .hyphen)
    var scalars = label[..<(hyphen ?? label.startIndex)].map(Unicode.Scalar.init)
    var rest = Array(label[(hyphen.map(label.index(after:)) ?? label.startIndex)...])[...]
    var point = 128
    var position = 0
    var bias = 72
    while !rest.isEmpty {
      let start = position
      var weight = 1
      for step in stride(from: 36, to: Int.max, by: 36) {
        guard let digit = rest.popFirst().flatMap(digits.firstIndex), weight < 1 << 32 else {
          return nil
        }
        position += digit * weight
        let threshold = min(max(step - bias, 1), 26)
        if digit < threshold { break }
        weight *= 36 - threshold
      }
      let count = scalars.count + 1
      bias = adaptedBias(position - start, count: count, isFirst: start == 0)
      point += position / count
      guard let scalar = UInt32(exactly: point).flatMap(Unicode.Scalar.init) else { return nil }
      scalars.insert(scalar, at: position % count)
      position = position % count + 1
    }
    return String(String.UnicodeScalarView(scalars))
  }

  private static func adaptedBias(_ delta: Int, count: Int, isFirst: Bool) -> Int {
    var delta = delta / (isFirst ? 700 : 2)
    delta += delta / count
    var bias = 0
    while delta > 455 {
      delta /= 35
      bias += 36
    }
    return bias + 36 * delta / (delta + 38)
  }
}
