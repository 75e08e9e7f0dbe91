extension String {
  /// This text with a backslash before each of `signs`.
  package func escaping(_ signs: String) -> String {
    unicodeScalars.map { signs.unicodeScalars.contains($0) ? "\\\($0)" : String($0) }.joined()
  }
}
