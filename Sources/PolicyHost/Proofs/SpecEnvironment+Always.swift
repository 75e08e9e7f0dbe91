extension SpecEnvironment {
  /// Adds `assert.always`.
  func installAlways() {}
}
