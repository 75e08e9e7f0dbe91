extension Command {
  static let checking: [Command] = []
}
