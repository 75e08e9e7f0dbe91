import Foundation

/// Holds Swift-side work to the time limit.
///
/// Ordinary decisions never read the clock: it starts once enough work has been charged to matter.
/// A failure is kept rather than thrown, so that matching loops stay plain functions.
package struct WorkMeter {
  private static let workBetweenReadings = 20_000

  private var credit = workBetweenReadings
  private var started: UInt64 = 0
  private var allowance: TimeInterval
  package private(set) var isExhausted = false

  package init(seconds: TimeInterval) { allowance = seconds }

  /// Seconds since the clock was first read.
  package var elapsed: TimeInterval {
    started == 0 ? 0 : TimeInterval(DispatchTime.now().uptimeNanoseconds - started) / 1e9
  }

  /// Records about `work` nanoseconds of work, and says whether to go on.
  @inline(__always)
  package mutating func charge(_ work: Int) -> Bool {
    credit &-= work
    return credit > 0 || readClock()
  }

  mutating func refund(_ seconds: TimeInterval) { allowance += seconds }

  /// Says whether time remains, starting the clock if need be.
  package mutating func readClock() -> Bool {
    if started == 0 { started = DispatchTime.now().uptimeNanoseconds }
    isExhausted = elapsed > allowance
    credit = isExhausted ? 0 : Self.workBetweenReadings
    return !isExhausted
  }
}
