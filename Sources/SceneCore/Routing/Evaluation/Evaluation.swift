/// What a predicate reads, and the work that it has done so far.
///
/// Compiled predicates do not throw: the first failure is kept here and reported at the end.
package struct Evaluation: ~Copyable {
  /// `SELF`.
  package var subject: JSONValue {
    get { subjectIsTarget ? JSONValue(event?.target) : givenSubject }
    set {
      givenSubject = newValue
      subjectIsTarget = false
    }
  }
  private var givenSubject: JSONValue
  private var subjectIsTarget = false
  /// The event that key paths read.
  package private(set) var event: Event?
  /// The same as the event's.
  private(set) var staysInBackground = false
  /// Where key paths start when there is no event. If nil, they start at `subject`.
  package var root: JSONValue?
  package var meter: WorkMeter
  let environment: Environment
  package var failure: Diagnostic?
  /// The event's target, once ``takeTargetApart()`` has been called.
  private(set) var identifier: Identifier?
  /// What `params` reads: those of the pattern that the current rule matched. Nil with no route.
  package var captures: [RoutePattern.Capture]?
  /// Whether that rule is a screen's route.
  var isForScreen = false
  /// What `system` reads; nil outside the app stage.
  package var system: Choice?
  /// About how many bytes the lists that are being built hold.
  var listMemory = 0

  /// What every evaluation under one policy shares.
  package final class Environment: Sendable {
    package static let standard = Environment(limits: Limits(), types: TypeHierarchy())

    package let limits: Limits
    package let types: TypeHierarchy
    package let plusIsSpace: Bool

    package init(limits: Limits, types: TypeHierarchy, plusIsSpace: Bool = false) {
      self.limits = limits
      self.types = types
      self.plusIsSpace = plusIsSpace
    }

    /// `text` as this policy's rules read it.
    @inline(__always) package func identifier(_ text: consuming String) -> Identifier {
      Identifier(text, plusIsSpace: plusIsSpace)
    }
  }

  /// Pass `meter` to go on with a decision that has used some of its time.
  package init(
    subject: JSONValue = .null,
    in environment: Environment = .standard, meter: WorkMeter? = nil
  ) {
    givenSubject = subject
    self.environment = environment
    self.meter = meter ?? WorkMeter(seconds: environment.limits.time)
  }

  /// `SELF` is the event's target, and key paths read the event.
  @inline(__always) package init(
    of event: Event, in environment: Environment, meter: WorkMeter? = nil,
    system: Choice? = nil
  ) {
    self.system = system
    givenSubject = .null
    self.environment = environment
    self.meter = meter ?? WorkMeter(seconds: environment.limits.time)
    self.event = event
    staysInBackground = event.staysInBackground
    subjectIsTarget = true
  }

  /// Sets ``identifier``, unless there is no target or no time.
  @_optimize(speed) package mutating func takeTargetApart() {
    guard identifier == nil, let target = event?.target, meter.charge(20 + target.utf8.count * 20)
    else { return }
    identifier = environment.identifier(target)
  }

  package func checkFailure() throws(Diagnostic) {
    if meter.isExhausted { throw environment.limits.exceeded(.time) }
    if let failure { throw failure }
  }
}
