import LuaPolicy
import Testing

/// The dispatcher beside a push SDK, or the app's own delegate of the notification center.
@MainActor struct NotificationDelegateTests {
  private final class Other: NSObject, UNUserNotificationCenterDelegate {
    var calls: [String] = []
    var options: UNNotificationPresentationOptions = [.badge]
    /// How often it calls each completion handler.
    var answers = 1
    /// Some SDKs pass each callback on to the delegate that they replaced.
    var previous: (any UNUserNotificationCenterDelegate)?
    var finish: (@Sendable () -> Void)?

    func userNotificationCenter(
      _ center: UNUserNotificationCenter, didReceive response: UNNotificationResponse,
      withCompletionHandler done: @escaping @Sendable () -> Void
    ) {
      calls.append("response")
      finish = done
      previous?.userNotificationCenter(center, didReceive: response, withCompletionHandler: done)
      for _ in 0..<answers { done() }
    }

    func userNotificationCenter(
      _ center: UNUserNotificationCenter, willPresent notification: UNNotification,
      withCompletionHandler done: @escaping @Sendable (UNNotificationPresentationOptions) -> Void
    ) {
      calls.append("present")
      for _ in 0..<answers { done(options) }
    }

    func userNotificationCenter(
      _ center: UNUserNotificationCenter, openSettingsFor notification: UNNotification?
    ) { calls.append("settings") }
  }

  private let other = Other()
  private var center: UNUserNotificationCenter { .current() }

  private func withApp(isOtherFirst: Bool? = true, _ body: (TestApp) throws -> Void) throws {
    let app = TestApp(
      try Policy(
        lua: """
          scene "Main" {}
          rule "quiet" { on = "arrival", when = "SELF == 'quiet'", decide = ignore() }
          """))
    defer { app.shutDown() }
    let install = {
      if isOtherFirst == false { other.previous = center.delegate }
      center.delegate = other
    }
    if isOtherFirst == true { app.beforeStart = install }
    if isOtherFirst == false { app.afterStart = install }
    app.start()
    try body(app)
  }

  /// Each call of the completion handler, once every wait is over.
  private func answers(to target: String, in app: TestApp) -> [UNNotificationPresentationOptions] {
    var answers: [UNNotificationPresentationOptions] = []
    app.device.present(UNNotification(identifier: "1", target: target)) { answers.append($0) }
    app.clock.advance(by: 3)
    return answers
  }

  @Test(arguments: [true, false], [1, 2])
  func bothHearOfEverythingOnce(isOtherFirst: Bool, answers count: Int) throws {
    other.answers = count
    try withApp(isOtherFirst: isOtherFirst) { app in
      app.tapPush(in: "A")
      #expect(answers(to: "t", in: app) == [[.badge]])
      center.delegate?.tellOfSettings(nil)
      app.clock.advance(by: 30)
      #expect(app.news() == ["notification in A", "done", "arrival t unseen"])
      #expect(other.calls == ["response", "present", "settings"])
    }
  }

  @Test func aResponseIsCompletedWhenBothHaveFinishedOrAfter25Seconds() throws {
    other.answers = 0
    try withApp { app in
      app.tapPush(in: "A")
      #expect(app.news() == ["notification in A"])
      other.finish?()
      #expect(app.news() == ["done"])
      app.tapPush(in: "A")
      app.clock.advance(by: 25)
      other.finish?()
      #expect(app.news() == ["notification in A", "done"])
      #expect(answers(to: "t", in: app) == [[.banner, .list, .sound]])
    }
  }

  @Test func eitherCanKeepANotificationFromBeingPresented() throws {
    try withApp { app in
      #expect(answers(to: "quiet", in: app) == [[]])
      other.options = []
      #expect(answers(to: "t", in: app) == [[]])
      #expect(other.calls == ["present", "present"])
    }
  }

  @Test(arguments: [true, nil])
  func oneSignalRunsOnceAndTheFirstAnswerIsRight(isOtherFirst: Bool?) throws {
    try withApp(isOtherFirst: isOtherFirst) { app in
      let sdk = StandInPushSDK()
      #expect(answers(to: "quiet", in: app).first == [])
      sdk.options = []
      #expect(answers(to: "t", in: app).first == [])
      app.tapPush(in: "A")
      #expect(sdk.runs == 3)
      #expect(other.calls.count == (isOtherFirst == nil ? 0 : 3))
    }
  }

  /// Other tests use the stand-in while this one waits, so it has no device and no dispatcher.
  @Test(.timeLimit(.minutes(10))) func callsOnAnotherThreadReachTheAppDelegateOnTheMainOne()
    async throws
  {
    final class AppDelegate: DispatchingAppDelegate {
      var wereOnMainThread: [Bool] = []

      override func userNotificationCenter(
        _ center: UNUserNotificationCenter, didReceive response: UNNotificationResponse,
        withCompletionHandler done: @escaping () -> Void
      ) {
        wereOnMainThread.append(Thread.isMainThread)
        done()
      }

      override func userNotificationCenter(
        _ center: UNUserNotificationCenter, willPresent notification: UNNotification,
        withCompletionHandler done: @escaping (UNNotificationPresentationOptions) -> Void
      ) {
        wereOnMainThread.append(Thread.isMainThread)
        done([])
      }
    }
    let appDelegate = AppDelegate()
    center.delegate = nil
    NotificationRelay.install()
    nonisolated(unsafe) let relay = try #require(center.delegate)
    NotificationRelay.current = nil
    // Or the relay of a test with no such delegate would take this one as the app's.
    _ = DispatchingAppDelegate()
    await withCheckedContinuation { continuation in
      DispatchQueue.global().async {
        relay.ask(about: .push(), beneathOneSignal: true) { continuation.resume() }
      }
    }
    let options = await withCheckedContinuation { continuation in
      DispatchQueue.global().async {
        relay.ask(about: UNNotification(identifier: "1"), beneathOneSignal: true) {
          continuation.resume(returning: $0)
        }
      }
    }
    #expect(appDelegate.wereOnMainThread == [true, true] && options == [])
  }
}
