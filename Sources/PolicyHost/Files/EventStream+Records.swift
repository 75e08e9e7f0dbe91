import SceneCore

extension EventStream {
  /// The next event; nil at the end. `record` becomes the record that holds it, or nil.
  package func next(record: inout DecisionRecord?) throws(Failure) -> Event? {
    record = nil
    var event = Event(kind: .notification)
    return try read(into: &event, record: &record) ? event : nil
  }

  /// The same, into a notification that has nothing yet. False at the end.
  ///
  /// - Parameter record: Nil at first, and then as the last call left it.
  package func read(into event: inout Event, record: inout DecisionRecord?) throws(Failure) -> Bool
  {
    if expectsRecord { record = nil }
    let found: Void? = try next { text throws(Diagnostic) in
      if expectsRecord, try readRecord(text, into: &event, &record) { return () }
      do throws(Diagnostic) {
        guard try event.read(text, limits: limits) else { return nil }
        expectsRecord = false
      } catch {
        // Only what is no event is read a second time, so events pay nothing for records.
        guard error.code != .jsonSyntax, try readRecord(text, into: &event, &record) else {
          throw error
        }
        expectsRecord = true
      }
      return ()
    }
    return found != nil
  }

  @inline(never)
  private func readRecord(
    _ text: JSONText, into event: inout Event, _ record: inout DecisionRecord?
  )
    throws(Diagnostic) -> Bool
  {
    guard let found = try DecisionRecord(text, limits: limits) else { return false }
    (event, record) = (found.event, found)
    return true
  }

  /// The next item, which must be a record; nil at the end.
  package func nextRecord() throws(Failure) -> DecisionRecord? {
    try next { text throws(Diagnostic) in
      if let record = try DecisionRecord(text, limits: limits) { return record }
      var reader = JSONReader(text, limits: limits)
      guard try !reader.isAtEnd() else { return nil }
      guard try reader.read()["cases"] == nil else {
        throw text.diagnostic(
          .invalidValue,
          "a cases file has only a whole number as `version`, and records as `cases`",
          at: 0, help: "export the file again")
      }
      throw text.diagnostic(
        .missingKey, "this is not a record: a record is an object with `event` and `scenes`", at: 0,
        help: "give an app's log or a cases file; `run` takes plain events")
    }
  }
}
