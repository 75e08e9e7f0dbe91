import SceneCore

/// Groups links by shape, such as `https://example.com/blog/:name`, in memory that does not grow
/// with their number.
///
/// They go into a tree of their segments. Where a node has many children, the rare ones are names,
/// and become one child.
package struct LinkShapes {
  package struct Shape {
    package let text: String
    package let count: Int
    package let example: String
    package let place: SourcePlace
  }

  private final class Node {
    /// The links that end here or below.
    var total = 0
    var ending: (count: Int, order: Int, link: String, place: SourcePlace)?
    var children: [String: Node] = [:]

    func absorb(_ other: Node) {
      total += other.total
      if var first = [ending, other.ending].compactMap({ $0 }).min(by: { $0.order < $1.order }) {
        first.count = (ending?.count ?? 0) + (other.ending?.count ?? 0)
        ending = first
      }
      children.merge(other.children) { own, theirs in
        own.absorb(theirs)
        return own
      }
    }

    func merge(_ keys: some Sequence<String>) {
      let merged = children[LinkShapes.anyName] ?? Node()
      for child in keys.compactMap({ children.removeValue(forKey: $0) }) where child !== merged {
        merged.absorb(child)
      }
      children[LinkShapes.anyName] = merged
    }

    /// Merges the children that have fewer than `least` links, where there are many of them.
    func tidy(depth: Int, least: Int, always: Bool) {
      let rare = children.filter {
        !$0.key.hasPrefix(":") && $0.key != "#" && $0.value.total < max(least, total / 50)
      }
      // A site has many sections, and a list of links many hosts.
      let most = always ? 0 : depth <= 1 ? 20 : children[LinkShapes.anyName] == nil ? 2 : 0
      if rare.count > most { merge(rare.keys) }
      for child in children.values { child.tidy(depth: depth + 1, least: least, always: always) }
    }
  }

  private static let anyName = ":name"
  private static let mostChildren = 128
  private static let mostSegments = 10
  private static let mostNewNodes = 50_000

  private let root = Node()
  private var newNodes = 0

  package init() {}

  package var count: Int { root.total }

  package mutating func add(_ link: Identifier, at place: SourcePlace) {
    var node = root
    root.total += 1
    for key in Self.keys(of: link) {
      if node.children[key] == nil {
        newNodes += 1
        if node.children.count >= Self.mostChildren {
          let byCount = node.children.filter { !$0.key.hasPrefix(":") }.sorted {
            ($0.value.total, $0.key) < ($1.value.total, $1.key)
          }
          node.merge(byCount.prefix(byCount.count / 2).map(\.key))
        }
      }
      let child = node.children[key] ?? Node()
      node.children[key] = child
      child.total += 1
      node = child
    }
    node.ending = node.ending ?? (0, root.total, link.text, place)
    node.ending?.count += 1
    guard newNodes > Self.mostNewNodes else { return }
    root.tidy(depth: 0, least: max(10, root.total / 1000), always: true)
    newNodes = 0
  }

  /// The most frequent first.
  package func shapes() -> [Shape] {
    root.tidy(depth: 0, least: 10, always: false)
    func shapes(from node: Node, text: String) -> [Shape] {
      let own =
        node.ending.map { [Shape(text: text, count: $0.count, example: $0.link, place: $0.place)] }
        ?? []
      return own + node.children.flatMap { shapes(from: $0.value, text: "\(text)/\($0.key)") }
    }
    return root.children.flatMap {
      shapes(from: $0.value, text: $0.key == Self.anyName ? "*://*" : $0.key)
    }
    .sorted { ($1.count, $0.text) < ($0.count, $1.text) }
  }

  private static func keys(of link: Identifier) -> [String] {
    let scheme = link.scheme == "http" ? "https" : link.scheme ?? ""
    // A single-page site has its path after the `#`.
    let inner = link.fragment.flatMap { $0.hasPrefix("/") ? Identifier($0).segments : nil }
    let parts = link.segments.map(key) + (inner.map { ["#"] + $0.map(key) } ?? [])
    let host = link.host.map { $0.ipv6Literal ?? $0 }
    return ["\(scheme):" + (host.map { "//\($0)" } ?? "")] + parts.prefix(mostSegments)
      + (parts.count > mostSegments ? ["*rest"] : [])
  }

  private static func key(for segment: String) -> String {
    if segment.utf8.allSatisfy(\.isASCIIDigit) { return ":id" }
    if ValueType(.uuid).convertingOne(.string(segment)) != nil { return ":uuid" }
    return segment.utf8.count > 100 ? anyName : RoutePattern.escaped(segment)
  }
}
