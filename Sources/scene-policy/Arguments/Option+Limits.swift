import PolicyHost

extension Option {
  /// One option for each limit. A command that lists them reads the result as `Arguments.limits`.
  static let limits: [Option] = Limit.allCases.map { limit in
    let standard = Limits()
    let (placeholder, help) =
      switch limit {
      case .steps: ("N", "Lua steps for one load, decision or test (\(standard.steps))")
      case .time: ("TIME", "Time for one load, decision or test (\(Int(standard.time * 1000))ms)")
      case .memory: ("SIZE", "Lua memory (\(standard.memory >> 20)MiB)")
      case .eventSize: ("SIZE", "One event (\(standard.eventSize >> 20)MiB)")
      case .fileSize: ("SIZE", "One policy, scenes or app file (\(standard.fileSize >> 20)MiB)")
      case .printSize: ("SIZE", "`print` output for one decision (\(standard.printSize >> 20)MiB)")
      case .dataSize: ("SIZE", "`data` in one decision (\(standard.dataSize >> 20)MiB)")
      case .depth: ("N", "Nesting of JSON, predicates and `data` (\(standard.depth))")
      }
    return .value(limit.flag, placeholder, help: help)
  }

  static let limitUnits = "A SIZE is like 512, 64KiB or 16MiB; a TIME is like 0.5, 500ms or 2s."

  var isLimit: Bool { Limit.allCases.contains { $0.flag == name } }
}

extension Limits {
  mutating func set(_ limit: Limit, to text: String) throws(UsageError) {
    let quantity = Quantity(text, for: limit.flag)
    switch limit {
    case .steps: steps = try quantity.integer(in: 1...Quantity.greatest)
    case .time: time = try quantity.seconds()
    case .memory: memory = try quantity.bytes()
    case .eventSize: eventSize = try quantity.bytes()
    case .fileSize: fileSize = try quantity.bytes()
    case .printSize: printSize = try quantity.bytes()
    case .dataSize: dataSize = try quantity.bytes()
    case .depth: depth = try quantity.integer(in: 1...Self.greatestDepth)
    }
  }
}
