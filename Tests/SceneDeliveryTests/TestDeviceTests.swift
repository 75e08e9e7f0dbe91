import LuaPolicy
import Testing

@MainActor @Test func anOrderWaitsForTheLogin() {
  let device = TestDevice(Routing.self, context: .init())
  device.open("https://example.com/orders/7")
  #expect(device.shown == [])
  device.context.user = "u1"
  #expect(device.shown == [.order(id: 7)])
}

@MainActor struct TestDeviceTests {
  private let shop = TestDevice(Routing.self, context: .init())

  private func notes(isPhone: Bool = false) throws -> TestDevice<JSONValue, JSONObject> {
    let rules = """
      app { notification_actions = { READ = "background" } }
      rule "gate" { on = "url", when = "context.locked == TRUE", decide = hold() }
      rule "doc" { on = "url", decide = keep { doc = field "url" } }
      rule "new" { on = { "shortcut", "command" }, decide = open("Editor", { doc = field "type" }) }
      rule "read" { on = "notification", when = "action_id == 'READ'", decide = background "read" }
      rule "sync" { on = "silent", decide = background "sync" }
      """
    return TestDevice(policy: try Policy(lua: Trap.scenes + rules), isPhone: isPhone)
  }

  @Test func aPushAQuickActionAndTheAppItselfShowScreens() {
    var heard: [Routing.Screen] = []
    shop.onShow = { screen, _ in heard.append(screen) }
    shop.context.user = "u1"
    shop.tapNotification(["link": "shop://product/7"])
    shop.performQuickAction("orders")
    shop.show(.order(id: 8))
    #expect(shop.shown == [.product(id: 7), .orders, .order(id: 8)] && heard == shop.shown)
    #expect(shop.windows.map(\.id) == ["W1"] && shop.problems == [])
  }

  @Test(arguments: [(590.0, true), (600, false)])
  func aHeldLinkOutlastsTheProcessButNotItsTime(seconds: Double, isShown: Bool) {
    shop.open("https://example.com/orders")
    shop.terminate()
    shop.wait(seconds: seconds)
    shop.context.user = "u1"
    #expect(shop.dispatcher == nil && shop.shown == [])
    shop.launch()
    #expect(shop.shown == (isShown ? [.orders] : []))
    #expect(shop.problems.map(\.code) == (isShown ? [] : [.eventGivenUp]))
  }

  @Test(arguments: [("shop://product/7?q=a%20b c", true), ("shop://product/7?q=a b", false)])
  func aLinkThatADeviceMightReadOtherwiseIsAProblem(link: String, isHalfEncoded: Bool) {
    shop.open(link)
    #expect(shop.shown == [.product(id: 7)])
    #expect(shop.problems.map(\.code) == (isHalfEncoded ? [.halfEncodedLink] : []))
  }

  @Test func aLaunchGoesWhereThePolicysOwnDecisionDoes() throws {
    let policy = try Policy(
      lua: """
        scene "Main" {} scene "Editor" { can = false }
        rule "new" { on = "shortcut", decide = open "Editor" }
        """)
    let device = TestDevice(policy: policy)
    device.launch()
    device.performQuickAction("new")
    #expect(device.windows.map(\.configuration) == ["Editor", "Main"])
    let expected = try policy.decide(.launch, scenes: device.windows)
    device.terminate()
    device.launch()
    #expect(expected.scene == "W1" && device.windows.first?.id == "W1")
  }

  @Test func eachProcessCanBeSetUp() {
    shop.onLaunch = { $0.isReady = false }
    shop.open("shop://product/7")
    #expect(shop.shown == [])
    shop.dispatcher?.isReady = true
    #expect(shop.shown == [.product(id: 7)])
  }

  @Test func linksGoToTheWindowsThatThePolicyChooses() throws {
    let device = try notes()
    device.context["locked"] = true
    for link in ["doc:1", "doc:2"] { device.open(link) }
    #expect(device.heldEvents.map(\.target) == ["doc:1", "doc:2"])
    device.context["locked"] = false
    device.terminate()
    device.open("doc:1")
    #expect(device.shown(in: "W1") == [["doc": "doc:1"], ["doc": "doc:1"]])
    #expect(device.shown(in: "W2") == [["doc": "doc:2"]])
    #expect(device.openWindow() == "W3")
    device.activateWindow("W2")
    device.closeWindow("W1")
    #expect(
      device.windows.map { "\($0.id) \($0.configuration) \($0.state)" }
        == ["W2 Editor active", "W3 Main background"])
    #expect(device.problems == [])
  }

  @Test(arguments: [(false, false, "W2"), (true, false, "W1"), (false, true, "W1")])
  func aRulesWindowOpensWhereItCan(isPhone: Bool, isRefused: Bool, window: String) throws {
    let device = try notes(isPhone: isPhone)
    device.system.refusesWindows = isRefused
    device.launch()
    device.performQuickAction("new")
    #expect(device.shown(in: window) == [["doc": "new"]])
    #expect(device.problems.map(\.code) == (isRefused ? [.windowRefused] : []))
  }

  @Test func workInTheBackgroundIsHandedOverButNotShown() throws {
    let device = try notes()
    device.tapNotification([:], action: "READ")
    device.deliver(.silent(userInfo: ["aps": ["content-available": 1]]))
    #expect(device.destinations.map(\.data) == ["read", "sync"])
    #expect(device.shown == [] && device.windows == [])
  }

  @Test func aLinkThatIsNotTheAppsDoesNotStartIt() throws {
    let export = """
      {"version": 3, "rules": [],
       "app": {"associations": [{"domain": "example.com", "path": "a", "contents": {"applinks": {}}}]},
       "scenes": [{"name": "Main", "role": "application", "can": true, "prefers": false}]}
      """
    let device = TestDevice(policy: try Policy(json: Data(export.utf8)))
    device.open("https://example.org/a")
    #expect(device.browserLinks == ["https://example.org/a"] && device.dispatcher == nil)
  }

  @Test func aStepThatCannotBeTakenIsAProblem() {
    shop.open("orders")
    shop.closeWindow("W1")
    shop.deliver(.drop([], onto: "W2"))
    #expect(
      shop.problems.map(\.message) == [
        "cannot open `orders`: it is no URL", "no window `W1` is open", "no window `W2` is open",
      ])
  }
}
