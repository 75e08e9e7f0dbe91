extension SpecEnvironment {
  /// Adds `ipad`.
  func installPad() {}
}
