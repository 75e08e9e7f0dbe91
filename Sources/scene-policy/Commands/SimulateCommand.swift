extension Command {
  static let simulating: [Command] = []
}
