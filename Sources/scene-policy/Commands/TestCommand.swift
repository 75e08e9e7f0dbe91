extension Command {
  static let testing: [Command] = []
}
