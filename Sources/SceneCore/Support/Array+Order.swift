extension Array {
  /// The same as `sorted(by:)`, of which Swift would put 3 KB in an app for each caller.
  @inline(never) @_semantics("optimize.sil.specialize.generic.never")
  package func ordered(by precedes: (Element, Element) -> Bool) -> [Element] {
    count < 2 ? self : indices.sorted { precedes(self[$0], self[$1]) }.map { self[$0] }
  }
}

extension Array where Element: Comparable {
  /// Each element once, in rising order.
  @inline(never) @_semantics("optimize.sil.specialize.generic.never")
  package var orderedSet: [Element] {
    count < 2 ? self : ordered(by: <).reduce(into: []) { if $0.last != $1 { $0.append($1) } }
  }
}

extension Sequence where Element: Hashable {
  /// The elements in their order, without repeats.
  package var firstOfEach: [Element] {
    var seen: Set<Element> = []
    return filter { seen.insert($0).inserted }
  }
}
