import Foundation
import SceneCore

extension PlistValue {
  /// Reads the binary form, which Xcode makes of the XML when it builds an app.
  init(binary file: SourceFile, limits: Limits) throws(Diagnostic) {
    let decoder = PropertyListDecoder()
    decoder.userInfo[BinaryPlist.budgetKey] = BinaryPlist.Budget(limits)
    let place = SourcePlace(file: file.path)
    do {
      var format = PropertyListDecoder.PropertyListFormat.binary
      self = try decoder.decode(BinaryPlist.self, from: Data(file.bytes), format: &format).value
      // Foundation would read a bare `bplist00` as a string in the OpenStep form.
      guard format == .binary else { throw CocoaError(.propertyListReadCorrupt) }
    } catch let error as Diagnostic {
      throw error.placed(at: place)
    } catch {
      throw Diagnostic(
        .plistSyntax, "this binary property list is damaged or cut short", at: place,
        help: "copy it again, or use the XML file that it was built from")
    }
  }
}

/// Objects refer to each other by number, so a small file can hold a cycle or expand without end.
/// Decoding takes them one at a time, which lets the limits stop it.
private struct BinaryPlist: Decodable {
  final class Budget: @unchecked Sendable {
    let limits: Limits
    var used = 0

    init(_ limits: Limits) { self.limits = limits }
  }

  private struct Key: CodingKey {
    let stringValue: String
    var intValue: Int? { nil }

    init(stringValue: String) { self.stringValue = stringValue }

    init?(intValue: Int) { nil }
  }

  static let budgetKey = CodingUserInfoKey(rawValue: "budget")!

  /// Foundation's decoder takes far more of the stack for a level than our own readers do.
  private static let greatestDepth = 32

  let value: PlistValue

  // Foundation's own frames take most of a small stack, so all but the recursion is kept out of this.
  init(from decoder: any Decoder) throws {
    if let leaf = try Self.leaf(of: decoder) {
      value = PlistValue(leaf)
    } else if var container = try? decoder.unkeyedContainer() {
      var elements: [PlistValue] = []
      while !container.isAtEnd {
        elements.append(try BinaryPlist(from: container.superDecoder()).value)
      }
      value = PlistValue(.array(elements))
    } else {
      let container = try decoder.container(keyedBy: Key.self)
      var entries: [PlistValue.Entry] = []
      for key in container.allKeys.sorted(by: { $0.stringValue < $1.stringValue }) {
        let member = try BinaryPlist(from: container.superDecoder(forKey: key))
        entries.append(PlistValue.Entry(key: key.stringValue, value: member.value))
      }
      value = PlistValue(.dictionary(entries))
    }
  }

  /// Charges the value to the limits. Nil for an array or a dictionary.
  private static func leaf(of decoder: any Decoder) throws -> PlistValue.Content? {
    let single = try decoder.singleValueContainer()
    let text = try? single.decode(String.self)
    if let budget = decoder.userInfo[Self.budgetKey] as? Budget {
      // Each value costs 256 bytes, so that decoding stops after about a second.
      budget.used += 256 + (text?.utf8.count ?? 0)
      guard decoder.codingPath.count <= budget.limits.depth else {
        throw budget.limits.exceeded(.depth)
      }
      guard decoder.codingPath.count <= Self.greatestDepth else {
        throw Diagnostic(
          .limitExceeded,
          "a binary property list has a nesting depth limit of \(Self.greatestDepth)",
          help: "use the XML file that it was built from")
      }
      guard budget.used <= budget.limits.fileSize else {
        throw budget.limits.exceeded(.fileSize).within("with its shared objects written out")
      }
    }
    if let text { return .scalar(.string(text)) }
    if (try? decoder.unkeyedContainer()) != nil { return nil }
    if let flag = try? single.decode(Bool.self) { return .scalar(.bool(flag)) }
    if let number = try? single.decode(Int.self) { return .scalar(.integer(number)) }
    if let number = try? single.decode(Double.self) {
      return .scalar(number.isFinite ? .double(number) : "\(number)")
    }
    if let date = try? single.decode(Date.self), abs(date.timeIntervalSince1970) < 1e12 {
      return .other(typeName: "a date", text: date.formatted(.iso8601))
    }
    return (try? single.decode(Data.self)).map {
      .other(typeName: "data", text: $0.base64EncodedString())
    }
  }
}
