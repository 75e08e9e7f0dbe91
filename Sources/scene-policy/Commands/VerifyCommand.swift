extension Command {
  static let proving: [Command] = []
}
