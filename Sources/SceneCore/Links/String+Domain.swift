import Foundation

extension String {
  /// This domain as DNS has it: in lower case and Punycode, with no dot at its end.
  package var asciiDomain: String {
    let name = utf8.last == UInt8(ascii: ".") ? String(dropLast()) : self
    // A name this long is no domain, and encoding takes quadratic time.
    guard name.utf8.contains(where: { $0 >= 0x80 }), name.utf8.count < 1024 else {
      return name.asciiLowercased
    }
    return name.lowercased().precomposedStringWithCanonicalMapping.unicodeScalars
      .split(separator: ".", omittingEmptySubsequences: false)
      .map { $0.allSatisfy(\.isASCII) ? String($0) : "xn--" + punycode($0.map { Int($0.value) }) }
      .joined(separator: ".")
  }
}

/// RFC 3492, with the parameters that it sets for domains.
private func punycode(_ points: [Int]) -> String {
  let digits = Array("abcdefghijklmnopqrstuvwxyz0123456789".utf8)
  var output = points.filter { $0 < 128 }.map { UInt8($0) }
  let basicCount = output.count
  if basicCount > 0 { output.append(UInt8(ascii: "-")) }
  var (written, floor, delta, bias) = (basicCount, 128, 0, 72)
  for point in Set(points.filter { $0 >= 128 }).sorted() {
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

      delta /= written == basicCount ? 700 : 2
      written += 1
      delta += delta / written
      bias = 0
      while delta > 455 { (delta, bias) = (delta / 35, bias + 36) }
      bias += 36 * delta / (delta + 38)
      delta = 0
    }
    (delta, floor) = (delta + 1, point + 1)
  }
  return String(decoding: output, as: UTF8.self)
}
