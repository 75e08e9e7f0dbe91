import PolicyHost

@testable import Commands

/// A command line, a word on each line. It is parsed and never run.
enum ArgumentsTarget {
  static func check(_ input: [UInt8]) {
    let words = input.split(separator: 0x0A, omittingEmptySubsequences: false).map {
      Array($0).text
    }
    do {
      guard case .run(let command, let arguments) = try Program.scenePolicy.request(for: words)
      else { return }
      expect(command.name == words.first, "\(words) would run \(command.name)")
      let limits = arguments.limits
      let counts = [
        limits.steps, limits.memory, limits.eventSize, limits.fileSize, limits.printSize,
        limits.dataSize, limits.depth,
      ]
      expect(counts.allSatisfy((1...Quantity.greatest).contains), "\(words) gives \(limits)")
      expect(limits.time > 0 && limits.time.isFinite, "\(words) gives \(limits)")
    } catch {
      expectShowable(error.diagnostic)
    }
  }
}
