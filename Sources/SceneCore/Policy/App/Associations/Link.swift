/// A web URL in the forms that association files match.
package struct Link {
  package struct Parts {
    package var path: String
    /// The path without its trailing slashes. The root keeps its one.
    package var trimmedPath: String
    package var query: String
    package var items: [(name: String, value: String)]
    package var fragment: String
  }

  package let host: String
  package let encoded: Parts
  package let decoded: Parts

  package init(_ url: Identifier) {
    func parts(_ convert: (String) -> String) -> Parts {
      let path = convert(url.encodedPath ?? "")
      let end = path.utf8.lastIndex { $0 != UInt8(ascii: "/") }
      return Parts(
        path: path.isEmpty ? "/" : path,
        trimmedPath: end.map { String(decoding: path.utf8[...$0], as: UTF8.self) } ?? "/",
        query: url.encodedQuery.map(convert) ?? "",
        items: url.encodedQueryItems.map { (convert($0.name), convert($0.value)) },
        fragment: url.encodedFragment.map(convert) ?? "")
    }
    host = (url.host ?? "").asciiDomain
    encoded = parts { $0.percentEncoded(as: Self.printableASCII) }
    decoded = parts(\.percentDecoded)
  }

  /// A device holds a URL as ASCII, however it was typed.
  private static let printableASCII = String.URLPlace(
    allowing: String(decoding: UInt8(ascii: "!")...UInt8(ascii: "~"), as: UTF8.self))
}
