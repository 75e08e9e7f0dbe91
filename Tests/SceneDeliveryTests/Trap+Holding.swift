extension Trap {
  static let documents = login + #"rule "doc" { on = "url", decide = keep { doc = field "url" } }"#

  static let holding: [Trap] = [
    Trap(
      name: "equal held events are one delivery, at the place of the latest", rules: login,
      play: { app in
        app.start()
        for link in ["app://a/1", "app://a/2", "app://a/1", "APP://a/%31"] {
          app.open(link, in: "A")
        }
        app.noteHeld()
        app.signIn()
        app.noteHeld()
      },
      expected: [
        "held app://a/2 APP://a/%31", "url app://a/2 in A", "url APP://a/%31 in A", "held ",
      ]),
    Trap(
      name: "the latest of equal held events fills the window that opened for the first",
      rules: documents,
      play: { app in
        app.launch()
        app.device.show("A", options: .init(urlContexts: [.link("doc:1")]))
        app.open("doc:1", in: "A")
        app.signIn()
        app.notePrefers(of: "A")
      }, expected: [#"url doc:1 in A {"doc":"doc:1"}"#, #"SELF == "doc:1""#]),
    Trap(
      name: "a link that is tapped again at the login leaves no blank window", rules: documents,
      play: { app in
        app.start()
        for id in ["B", "C", "D"] {
          app.device.show(id, options: .init(urlContexts: [.link("doc:1")]))
          app.device.grantRequests()
          app.letWindowsRest()
        }
        app.signIn()
        app.noteScenes()
      }, expected: [#"url doc:1 in D {"doc":"doc:1"}"#, "D Editor, A Main"]),
    Trap(
      name: "nor does one that is tapped again after the process has ended", rules: documents,
      play: { app in
        app.launch()
        app.device.show("A", options: .init(urlContexts: [.link("doc:1")]))
        app.context["signed_in"] = true
        app.relaunch()
        app.device.show("B", options: .init(urlContexts: [.link("doc:1")]))
        app.device.grantRequests()
        app.noteScenes()
      }, expected: [#"url doc:1 in B {"doc":"doc:1"}"#, "B Editor"]),
    Trap(
      name: "a held link goes to the window that has come to prefer it, and its own is closed",
      rules: login + #"rule "doc" { on = "shortcut", decide = open("Editor", { doc = "doc:1" }) }"#,
      play: { app in
        app.start()
        app.device.tell("A") { $0.windowScene($1, performActionFor: .init(type: "t")) { _ in } }
        app.device.show("B", options: .init(urlContexts: [.link("doc:1")]))
        app.letWindowsRest()
        app.signIn()
        for _ in 1...2 {
          app.device.grantRequests()
          app.letWindowsRest()
        }
        app.noteScenes()
      },
      expected: [#"shortcut in N1 {"doc":"doc:1"}"#, "url doc:1 in N1", "N1 Editor, A Main"]),
    Trap(
      name: "two typed replies are two deliveries, though their events are equal",
      rules:
        #"rule "r" { on = "notification", when = "context.signed_in != TRUE", decide = hold() }"#,
      play: { app in
        app.start()
        app.registerActions()
        let push = UNNotificationResponse.push().notification
        for _ in 1...2 { app.device.report(UNTextInputNotificationResponse(push, action: "READ")) }
        app.signIn()
      }, expected: ["notification unseen", "notification unseen"]),
    Trap(
      name: "cancelled events are given up, and do not come back in the next process", rules: login,
      play: { app in
        app.start()
        app.open("app:1", in: "A")
        app.dispatcher.cancelHeldEvents()
        app.noteHeld()
        app.signIn()
        app.relaunch()
        app.device.show("A")
      }, expected: ["event-given-up app:1", "held ", "launch in A"]),
    Trap(
      name: "a held event outlasts two processes, follows the launch, and comes once",
      rules: documents,
      play: { app in
        app.launch()
        app.device.show("A", options: .init(urlContexts: [.link("doc:1")]))
        app.relaunch(isReady: false)
        app.noteHeld()
        app.context["signed_in"] = true
        app.relaunch()
        app.noteRequests()
        app.device.show("A")
        app.relaunch()
        app.device.show("A")
      },
      expected: [
        "held doc:1", "asked []", "launch in A", #"url doc:1 in A {"doc":"doc:1"}"#, "launch in A",
      ]),
    Trap(
      name: "a window that opened for a held event is still filled by it in the next process",
      rules: documents,
      play: { app in
        app.launch()
        app.device.show("A", options: .init(urlContexts: [.link("doc:1")]))
        app.relaunch()
        app.device.show("A")
        app.signIn()
        app.notePrefers(of: "A")
      }, expected: ["launch in A", #"url doc:1 in A {"doc":"doc:1"}"#, #"SELF == "doc:1""#]),
    Trap(
      name: "a saved event is out of the saved state before the app gets it", rules: login,
      play: { app in
        app.start()
        app.open("app:1", in: "A")
        app.note("\(app.savedStates.joined().contains("app:1"))")
        app.onDestination = { _ in app.note("\(app.savedStates.joined().contains("app:1"))") }
        app.signIn()
      }, expected: ["true", "url app:1 in A", "false"]),
    Trap(
      name: "maximumWait counts from a saved event's arrival, not from the launch", rules: login,
      play: { app in
        app.start()
        app.open("app:1", in: "A")
        app.clock.advance(by: 100)
        app.open("app:2", in: "A")
        app.device.terminate()
        app.clock.forgetAlarms()
        app.clock.advance(by: 550)
        app.launch()
        app.device.show("A")
        app.clock.advance(by: 49)
        app.note("699")
        app.clock.advance(by: 1)
      }, expected: ["event-given-up app:1", "launch in A", "699", "event-given-up app:2"]),
    Trap(
      name: "a silent launch opens no window for a saved event, and a new link comes after it",
      rules: login,
      play: { app in
        app.start()
        for link in ["app:1", "app:2"] { app.open(link, in: "A") }
        app.context["signed_in"] = true
        app.relaunch()
        app.device.push(["aps": ["content-available": 1]]) { _ in }
        app.noteRequests()
        app.device.show("A", options: .init(urlContexts: [.link("app:2")]))
      }, expected: ["silent unseen", "asked []", "url app:1 in A", "url app:2 in A"]),
    Trap(
      name: "a saved event moves to another session when its own is closed", rules: login,
      play: { app in
        app.start()
        app.open("app:1", in: "A")
        app.device.show("B")
        app.device.close("A")
        app.relaunch()
        app.device.show("B")
        app.signIn()
      }, expected: ["launch in B", "launch in B", "url app:1 in B"]),
    Trap(
      name: "a saved tap comes back as it was, even with a payload that has nothing to tap",
      rules:
        #"rule "r" { on = "notification", when = "context.signed_in != TRUE", decide = hold() }"#,
      play: { app in
        app.start()
        let aps: [String: Any] = ["badge": 1, "target-content-id": "t", "thread-id": "x"]
        let push = UNNotification(identifier: "1", userInfo: ["aps": aps, "n": 1.5])
        app.device.report(.init(push, targetScene: app.device.scene("A")))
        let held = app.dispatcher.heldEvents
        app.relaunch()
        app.note("\(held.count) \(app.dispatcher.heldEvents == held)")
      }, expected: ["1 true"]),
    Trap(
      name: "a saved event that cannot be read is reported, and spoils nothing else",
      play: { app in
        app.device.addSession("A")
        app.device.session("A")?.userInfo = [
          "scene-policy": #"{"configuration":"Editor","user_info":{},"last_use":1,"held":[7]}"#
        ]
        app.launch()
        app.dispatcher.contextDidChange()
        app.noteScenes()
        app.relaunch()
        app.dispatcher.contextDidChange()
      }, expected: ["event-given-up", "A Editor"]),
    Trap(
      name: "a held link whose window is closed does not go to one whose `can` refuses it",
      rules: documents,
      play: { app in
        app.start()
        app.device.show("B", options: .init(urlContexts: [.link("doc:1")]))
        app.device.close("B")
        app.device.show("A")
        app.letWindowsRest()
        app.signIn()
        app.device.grantRequests()
        app.noteScenes()
      }, expected: [#"url doc:1 in N1 {"doc":"doc:1"}"#, "N1 Editor, A Main"]),
    Trap(
      name: "a held link whose window has been given another document gets a window of its own",
      rules: documents,
      play: { app in
        app.launch()
        app.device.show("A", options: .init(urlContexts: [.link("doc:1")]))
        app.dispatcher.setUserInfo(["doc": "doc:2"], ofScene: "A")
        app.signIn()
        app.device.grantRequests()
        app.notePrefers(of: "A")
      }, expected: [#"url doc:1 in N1 {"doc":"doc:1"}"#, #"SELF == "doc:2""#]),
  ]
}
