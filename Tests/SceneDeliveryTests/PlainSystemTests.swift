import LuaPolicy
import Testing

@testable import SceneDelivery

/// The dispatcher with no UIKit layer.
@MainActor struct PlainSystemTests {
  /// It has only what the first release asked of a system.
  private struct ReleasedSystem: SceneSystem {
    var onRead = {}
    let supportsMultipleScenes = false

    var sessions: [SceneSession] {
      onRead()
      return [SceneSession(id: "A", state: .active)]
    }

    func save(_ state: String, in id: String) {}
    func setConditions(_ conditions: ActivationConditions, of id: String) {}
    func openScene(carrying activity: SceneActivity, refused: @escaping Refusal) {}
    func activateScene(_ id: String, refused: @escaping Refusal) {}
    func closeScene(_ id: String, refused: @escaping Refusal) {}
    func refreshScene(_ id: String) {}
  }

  /// A SwiftUI `App` starts its dispatcher before there is a `UIApplication`.
  @Test func becomingReadyAsksTheSystemNothing() {
    var readCount = 0
    let dispatcher = SceneDispatcher(
      policy: Routing.policy, system: ReleasedSystem { readCount += 1 }, handler: nil)
    dispatcher.isReady = true
    #expect(readCount == 0)
    #expect(dispatcher.scenes.count == 1 && readCount == 1)
  }

  @Test func aSystemThatCannotOpenALinkLosesNoneSilently() throws {
    let dispatcher = SceneDispatcher(policy: Routing.policy, system: ReleasedSystem()) { _ in }
    var problems: [String] = []
    dispatcher.onProblem = { problems.append("\($1?.target ?? ""): \($0.message)") }
    dispatcher.isReady = true
    dispatcher.send(.url(try #require(URL(string: "https://example.com/help/a"))))
    #expect(
      problems == [
        "https://example.com/help/a: gave up a `url` event: the system would not open its link in "
          + "the browser: this `SceneSystem` does not implement `openInBrowser`"
      ])
  }

  @Test(.timeLimit(.minutes(10))) func anEventIsGivenUpWithNoFurtherCallback() async throws {
    let dispatcher = SceneDispatcher(
      policy: try Policy(lua: #"scene "Main" {}"#), system: TestSystem()
    ) {
      Issue.record("\($0.event) was handed to an app that is not ready")
    }
    dispatcher.maximumWait = 0.01
    let code = await withCheckedContinuation { continuation in
      dispatcher.onProblem = { problem, _ in continuation.resume(returning: problem.code) }
      dispatcher.send(.command(type: "c"))
    }
    #expect(code == .eventGivenUp && !dispatcher.isReady)
  }

  @Test func waitsGoByNowAndOnlyRecordsByTheTimeOfDay() throws {
    final class Clock: DeliveryClock {
      let now = Date(timeIntervalSince1970: 0)
      var timeOfDay = Date(timeIntervalSince1970: 1_800_000_000)

      func wake(at date: Date, _ body: @escaping @MainActor () -> Void) {}
    }
    let clock = Clock()
    let policy = try Policy(lua: #"scene "Main" {}; rule "r" { decide = hold() }"#)
    let dispatcher = SceneDispatcher(policy: policy, system: TestSystem()) { _ in }
    var times: [Date?] = []
    dispatcher.clock = clock
    dispatcher.onRecord = { times.append($0.time) }
    dispatcher.isReady = true
    dispatcher.send(.shortcut(type: "t"))
    clock.timeOfDay += 86_400
    dispatcher.contextDidChange()
    #expect(dispatcher.heldEvents.count == 1)
    #expect(times == [clock.timeOfDay - 86_400, clock.timeOfDay])
  }

  @Test func aWarmLinkCostsNoSavingNoTimerAndNoNewRouter() throws {
    let device = TestDevice(
      policy: try Policy(lua: #"scene "Main" {}; rule "r" { route = "a://b", decide = keep "b" }"#))
    device.open("a://b")
    let dispatcher = try #require(device.dispatcher)
    let link = IncomingEvent(.url(try #require(URL(string: "a://b"))))
    device.wait(seconds: 600)
    // The rules are indexed only after the first few events.
    for _ in 1...4 { dispatcher.receive(link, in: "W1") }
    let router = try dispatcher.registry.router(among: dispatcher.scenes)
    let writeCount = device.system.writeCount
    for _ in 1...3 { dispatcher.receive(link, in: "W1") }
    #expect(device.shown == Array(repeating: "b", count: 8))
    #expect(device.system.writeCount == writeCount && device.system.clock.alarmCount == 0)
    #expect(try dispatcher.registry.router(among: dispatcher.scenes) === router)
  }
}
