import LuaPolicy

// The app's context or its policy changes while events are on their way.
extension Trap {
  private static let gatedEditor =
    login + #"rule "r" { on = "url", decide = open("Editor", { doc = field "url" }) }"#

  static let changes: [Trap] = [
    Trap(
      name: "an event that is sent again is decided in the app's present context, not its own",
      rules: login,
      play: { app in
        app.start()
        app.open("app:1", in: "A")
        let held = app.decisions.last?.event ?? .launch
        app.dispatcher.cancelHeldEvents()
        app.signIn()
        app.dispatcher.send(held)
        app.signOut()
        app.dispatcher.send(app.destinations.last?.event ?? .launch)
        app.noteHeld()
      }, expected: ["event-given-up app:1", "url app:1 in A", "held app:1"]),
    Trap(
      name: "a link is held again if the user signs out before its window comes, which is closed",
      rules: gatedEditor,
      play: { app in
        app.start()
        app.signIn()
        app.open("app:1", in: "A")
        app.signOut()
        app.device.grantRequests()
        app.noteHeld()
        app.noteScenes()
        app.device.show("A")
        app.letWindowsRest()
        app.signIn()
        app.device.grantRequests()
      }, expected: ["held app:1", "A Main", #"url app:1 in N2 {"doc":"app:1"}"#]),
    Trap(
      name: "so is one that has waited nine minutes for any window, with no word from the app",
      rules: login,
      play: { app in
        app.launch()
        app.signIn()
        app.dispatcher.send(.url(UIOpenURLContext.link("app:1").url))
        app.device.takeRequest()?.refuse()
        app.clock.advance(by: 540)
        app.context = [:]
        app.device.show("A")
        app.noteHeld()
      }, expected: ["window-refused app:1", "launch in A", "held app:1"]),
    Trap(
      name: "a window that has connected for a link loses its data when the user signs out",
      rules: gatedEditor,
      play: { app in
        app.start()
        app.signIn()
        app.open("app:1", in: "A")
        let carrier = app.device.takeRequest()?.activity ?? .of("none")
        app.device.connect("B", options: .init(userActivities: [carrier]))
        app.signOut()
        app.noteRequests()
        app.note(app.device.session("B")?.userInfo?["scene-policy"] as? String ?? "")
      },
      expected: ["asked [close(B)]", #"{"configuration":"Editor","user_info":{},"last_use":0}"#]),
    Trap(
      name: "a sign-out from onDecision comes before the handler", rules: login,
      play: { app in
        app.start()
        app.signIn()
        app.onDecision = { _, decision in if !decision.isHeld { app.signOut() } }
        app.open("app:1", in: "A")
        app.noteHeld()
      }, expected: ["held app:1"]),
    Trap(
      name: "a new policy from onDecision decides a link that was to stay in the window in front",
      rules: #"rule "r" { on = "url", decide = keep "old" }"#,
      play: { app in
        app.start()
        let rule = #"rule "r" { on = "url", decide = ignore() }"#
        app.onDecision = { _, decision in
          guard decision.data == "old", let new = try? Policy(lua: scenes + rule) else { return }
          app.dispatcher.policy = new
        }
        app.open("app:1", in: "A")
      }, expected: []),
    Trap(
      name: "a change that leaves the window as it was asks for no second, and gives the new data",
      rules: #"rule "r" { on = "url", decide = open("Editor", { doc = field "context.doc" }) }"#,
      play: { app in
        app.start()
        app.context["doc"] = "old"
        app.open("app:1", in: "A")
        app.context["doc"] = "new"
        app.dispatcher.contextDidChange()
        app.noteRequests()
        app.device.grantRequests()
      }, expected: ["asked [open]", #"url app:1 in N1 {"doc":"new"}"#]),
    Trap(
      name: "a sign-out between a rule's decisions holds the rest, and none is repeated",
      rules: login + #"rule "r" { on = "url", decide = { background "first", keep "second" } }"#,
      play: { app in
        app.start()
        app.signIn()
        app.onDestination = { if $0.data == "first" { app.signOut() } }
        app.open("app:1", in: "A")
        app.noteHeld()
        app.signIn()
      }, expected: [#"url app:1 unseen "first""#, "held app:1", #"url app:1 in A "second""#]),
    Trap(
      name: "an event whose window is closed on its way forward is decided again",
      rules: #"rule "r" { on = "url", decide = reuse "Editor" }"#,
      play: { app in
        app.start()
        app.dispatcher.send(.url(UIOpenURLContext.link("app:1").url))
        app.device.grantRequests()
        app.device.show("A")
        app.letWindowsRest()
        app.open("app:2", in: "A")
        _ = app.device.takeRequest()
        app.device.close("N1")
        app.device.grantRequests()
      }, expected: ["url app:1 in N1", "url app:2 in N2"]),
    Trap(
      name: "a new policy decides what is held, waiting or on its way", rules: gatedEditor,
      play: { app in
        app.start()
        app.open("app:held", in: "A")
        app.context["signed_in"] = true
        app.open("app:moving", in: "A")
        app.open("app:waiting", in: "A")
        app.adopt(scenes + #"rule "r" { on = "url", decide = keep "new" }"#)
        app.noteHeld()
        app.dispatcher.contextDidChange()
      },
      expected: [
        #"url app:moving in A "new""#, #"url app:waiting in A "new""#, "held app:held",
        #"url app:held in A "new""#,
      ]),
    Trap(
      name: "windows keep their state when their declarations are reordered, renamed or removed",
      play: { app in
        app.start()
        app.device.show("B", options: .init(urlContexts: [.link("doc:1")]))
        app.dispatcher.setUserInfo(["doc": "1"], ofScene: "B")
        app.device.addSession("Car", role: .init(.carPlay))
        _ = app.news()
        let policies = [
          #"scene "Editor" { prefers = "SELF == 'a' + $doc" }; scene "Main" {}"#,
          #"scene "Main" {}; scene "Page" { plist_name = "editor", prefers = "SELF == 'b' + $doc" }"#,
          #"scene "Main" {}; scene "Other" {}"#, scenes,
        ]
        for source in policies {
          app.adopt(source)
          app.noteScenes()
          app.notePrefers(of: "B")
        }
      },
      expected: [
        "B Editor, A Main", #"SELF == "a1""#, "B Page, A Main", #"SELF == "b1""#,
        "unknown-configuration", "B Main, A Main", "FALSEPREDICATE", "B Editor, A Main, Car Car",
        #"SELF == "1""#,
      ]),
  ]
}

extension TestApp {
  func signOut() {
    context = [:]
    dispatcher.contextDidChange()
  }

  fileprivate func adopt(_ source: String) {
    do { dispatcher.policy = try Policy(lua: source) } catch { note("\(error)") }
  }
}
