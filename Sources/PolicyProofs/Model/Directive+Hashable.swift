import SceneCore

// Only proofs hash a rule's decisions, so an app need not link this.
extension Directive: Hashable {
  package func hash(into hasher: inout Hasher) {
    hasher.combine(verb)
    hasher.combine(argument)
    hasher.combine(data)
  }
}

extension Template: Hashable {
  package func hash(into hasher: inout Hasher) {
    switch self {
    case .value(let value): hasher.combine(value)
    case .field, .firstOf: hasher.combine(paths.map(\.term))
    case .text(let parts), .array(let parts): hasher.combine(parts)
    case .object(let members):
      hasher.combine(members.map(\.key))
      hasher.combine(members.map(\.value))
    }
  }
}
