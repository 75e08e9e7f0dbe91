extension Command {
  static let deciding: [Command] = []
}
