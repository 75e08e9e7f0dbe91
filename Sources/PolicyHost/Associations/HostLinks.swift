import SceneCore

/// One link of each sort that a host's association files and routes tell apart.
struct HostLinks {
  typealias Piece = TextClasses.Piece

  struct Component {
    let value: LinkComponent
    let variables: LinkPattern.Variables
    /// The path of its file; nil for one that the routes themselves would make.
    let file: String?

    func matches(_ link: Link) -> Bool {
      var meter = WorkMeter(seconds: .infinity)
      return value.matches(link, variables: variables, meter: &meter)
    }

    fileprivate func pieces(_ pattern: LinkPattern, keepsToSegments: Bool = false) -> [Piece] {
      pattern.pieces(in: value, variables: variables, keepsToSegments: keepsToSegments)
    }

    fileprivate func path(keepsToSegments: Bool) -> [Piece] {
      [.oneOf(value.path.forms.map { pieces($0, keepsToSegments: keepsToSegments) })]
    }
  }

  /// A path, with all that matches it.
  struct Path {
    let text: String
    let routes: [Int]
    let components: [Int]
    /// The components that match it with no `*` in their middle taking in a slash, and in their own case.
    let plainComponents: Set<Int>
    /// Those that match it as they are written, and not as `/a/*` matches `/a`.
    let writtenComponents: Set<Int>
  }

  let host: String
  let routes: [WebRoute]
  /// Those of the files, in the order in which a device tries them, and then those that the routes
  /// would export.
  let components: [Component]
  /// Nil if there are too many sorts.
  private(set) var paths: [Path]?
  /// False once some sort of link may have been left out.
  private(set) var isComplete = true
  private var budget: Int

  private static let mostLinksForPath = 512

  init(host: String, policy: Policy, budget: Int) {
    self.host = host
    self.budget = budget
    routes = WebRoute.all(in: policy, host: host)
    components =
      policy.app.associations(serving: host).flatMap { association in
        association.file.entries(for: policy.app.id).flatMap(\.components).map {
          Component(value: $0, variables: association.file.variables, file: association.path)
        }
      }
      + routes.components.compactMap { LinkComponent().applying(JSONNode($0)) }.map {
        Component(value: $0, variables: [:], file: nil)
      }

    let patterns =
      routes.map(\.pathPieces)
      + [false, true].flatMap { keeps in components.map { $0.path(keepsToSegments: keeps) } }
      + components.map {
        $0.file == nil ? [.oneOf([])] : $0.pieces($0.value.path.written, keepsToSegments: true)
      }
    let routeCount = routes.count
    let count = components.count
    paths = TextClasses(patterns).samples(arePaths: true, budget: &self.budget)?.map { sample in
      let matches = sample.matches.sorted()
      func components(inGroup group: Int) -> [Int] {
        matches.map { $0 - routeCount - group * count }.filter((0..<count).contains)
      }
      return Path(
        text: sample.text, routes: matches.filter { $0 < routeCount },
        components: components(inGroup: 0),
        plainComponents: Set(components(inGroup: 1)), writtenComponents: Set(components(inGroup: 2))
      )
    }
    isComplete = paths != nil
  }

  /// `path` with each sort of query and fragment.
  ///
  /// - Parameter route: With one, only its own links: each has all of its items, and no other.
  mutating func links(at path: Path, of route: WebRoute? = nil) -> [String] {
    let components = path.components.map { self.components[$0] }
    let routes = path.routes.map { self.routes[$0] }
    var names: [String] = []
    var items: [String: [[Piece]]] = [:]
    var wholeQueries: [[Piece]] = []
    func add(_ pieces: [Piece], to name: String) {
      if items[name] == nil { names.append(name) }
      items[name, default: []].append(pieces)
    }
    for item in (route.map { [$0] } ?? routes).flatMap(\.items) {
      add(
        (item.value ?? WebRoute.Slot(prefix: "", capture: .text)).pieces,
        to: RoutePattern.escaped(item.name))
    }
    for component in components {
      switch component.value.query {
      case .whole(let pattern):
        if pattern != .anything { wholeQueries.append(component.pieces(pattern)) }
      case .items(let wanted):
        for (name, pattern) in wanted where route == nil || items[name] != nil {
          add(component.pieces(pattern), to: name)
        }
      }
    }

    var queries = [[String]()]
    for name in names {
      let values = texts(items[name] ?? [], onlyOfFirst: route != nil).map { ["\(name)=\($0)"] }
      queries = product(queries, (route == nil ? [[]] : []) + values)
    }
    if !wholeQueries.isEmpty, route?.items.isEmpty != true {
      // A pattern for the whole query turns on the order of its items as well.
      isComplete = isComplete && names.isEmpty
      if route == nil { queries += texts(wholeQueries, onlyOfFirst: false).map { [$0] } }
    }
    let ends = fragments(of: route, among: routes, components).map { [$0.isEmpty ? "" : "#\($0)"] }
    let starts = queries.map {
      [
        "https://\(host.asciiDomain)\(path.text)"
          + ($0.joined().isEmpty ? "" : "?" + $0.joined(separator: "&"))
      ]
    }
    return product(starts, ends).map { $0.joined().asValidURL }
  }

  private mutating func fragments(
    of route: WebRoute?, among routes: [WebRoute], _ components: [Component]
  ) -> [String] {
    let wanted = components.filter { $0.value.fragment != .anything }.map {
      $0.pieces($0.value.fragment)
    }
    guard let route else {
      return [""]
        + texts(wanted + routes.compactMap(\.fragmentPieces), onlyOfFirst: false).filter {
          !$0.isEmpty
        }
    }
    guard route.pattern.fragment != nil else { return [""] }
    if let own = route.fragmentPieces { return texts([own] + wanted, onlyOfFirst: true) }
    let isAskedOfFile = components.contains {
      $0.file != nil && $0.value.fragment != .anything && $0.value.fragment.elements.last != .anyRun
    }
    isComplete = isComplete && !isAskedOfFile
    return [route.pattern.example.cut(at: "#").tail ?? ""]
  }

  private mutating func texts(_ patterns: [[Piece]], onlyOfFirst: Bool) -> [String] {
    guard !patterns.isEmpty else { return [] }
    let samples = TextClasses(patterns).samples(arePaths: false, budget: &budget)
    isComplete = isComplete && samples != nil
    return (samples ?? []).filter { !onlyOfFirst || $0.matches.contains(0) }.map(\.text)
  }

  private mutating func product(_ starts: [[String]], _ ends: [[String]]) -> [[String]] {
    isComplete = isComplete && starts.count * ends.count <= Self.mostLinksForPath
    return Array(
      starts.lazy.flatMap { start in ends.map { start + $0 } }.prefix(Self.mostLinksForPath))
  }
}
