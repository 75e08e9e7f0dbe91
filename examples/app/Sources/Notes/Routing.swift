// Written by `scene-policy export --to swift`. Change policy.lua, and export it again.
// swift-format-ignore-file
// swiftlint:disable all

import Foundation
import LuaPolicy
import SceneCore

/// The screens of policy.lua, and the rules that lead to them.
nonisolated enum Routing: TypedRouting {
  enum Screen: TypedScreen {
    /// At `notes://library`.
    /// Requires `context.signed_in == TRUE`.
    case library
    /// At `notes://doc/:doc`.
    /// Requires `context.signed_in == TRUE`.
    case note(doc: String)

    typealias Rules = Routing

    private enum Name: String, CaseIterable {
      case library
      case note

      static let byRawValue = Dictionary(uniqueKeysWithValues: allCases.map { ($0.rawValue, $0) })
    }

    init(screenData data: ScreenData) throws {
      guard let name = Name.byRawValue[data.name] else { throw data.unknownScreen }
      switch name {
      case .library: self = .library
      case .note: self = try .note(doc: data["doc"])
      }
    }

    var screenData: ScreenData {
      switch self {
      case .library: ScreenData("library")
      case .note(let doc): ScreenData("note", ["doc": doc])
      }
    }
  }

  /// The app's state, as the rules read it.
  struct Context: TypedContext, Hashable {
    var signedIn: Bool

    init(signedIn: Bool) {
      self.signedIn = signedIn
    }

    var contextData: SceneCore.JSONObject {
      SceneCore.JSONObject(screenValues: ["signed_in": signedIn])
    }
  }

  /// The screen that a link leads to. Nil if there is none, or its `requires` is false.
  static func screen(for url: URL, context: Context) -> Screen? {
    screen(for: SceneCore.Event.url(url), context: context)
  }

  static let policy = SceneCore.Policy(
    generatedBundle: ##"""
      {
        "version": 1,
        "lua": {"file":"policy.lua","source":"-- After a change, from this folder:\n--   scene-policy test policy_spec.lua\n--   scene-policy export policy.lua --to swift -o Sources/Notes/Routing.swift\napp {\n  plist = \"Info.plist\",\n  notification_actions = { READ = \"background\" },\n  context = { signed_in = \"bool\" },\n}\n\nscene \"Library\" { default = true, can = \"NOT SELF BEGINSWITH 'notes://doc/'\" }\nscene \"Editor\" {\n  can = false,\n  prefers = \"SELF == 'notes://doc/' + $doc OR SELF BEGINSWITH 'notes://doc/' + $doc + '?'\",\n  opens_for = \"SELF BEGINSWITH 'notes://doc/'\",\n  user_info = { doc = \"\" },\n}\n\nrule \"mark as read\" { on = \"notification\", when = \"action_id == 'READ'\", decide = background { work = \"read\" } }\nrule \"a push carries a link\" { on = \"notification\", decide = redirect(field \"payload.link\") }\nrule \"help is on the site\" { route = \"https://example.com/help\", decide = external() }\n\n-- A note has the gate of its parent, so whatever leads to either waits for the login.\nscreen \"library\" { route = \"notes://library\", requires = \"context.signed_in == TRUE\" }\nscreen \"note\" { route = \"notes://doc/:doc\", parent = \"library\" }\n\nrule \"a new document\" {\n  on = { \"shortcut\", \"command\" },\n  when = \"type == 'new'\",\n  decide = function(_, scenes)\n    return open(\"Editor\", { screen = \"note\", doc = (\"untitled-%d\"):format(#scenes:of \"Editor\" + 1) })\n  end,\n}\n\nrule \"sync\" { on = \"silent\", decide = background { work = \"sync\" } }\n","modules":{}},
        "app": {"app_id":"$(DEVELOPMENT_TEAM).com.example.notes","multiple_scenes":true,"lifecycle":"uikit","url_schemes":["notes"],"activity_types":["scene-policy.window"],"document_types":[],"shortcuts":[{"type":"new","title":"New Note"}],"notification_actions":{"READ":"background"},"context":{"signed_in":"bool"}}
      }
      """##)
}
