// Written by `scene-policy export --to swift`. Change routing.lua, and export it again.
// swift-format-ignore-file
// swiftlint:disable all

import Foundation
import SceneCore

/// The screens of routing.lua, and the rules that lead to them.
nonisolated enum WindowsRouting: TypedRouting {
  enum Screen: TypedScreen {
    /// At `notes://library`.
    case library
    /// At `notes://doc/:doc`.
    case note(doc: String)

    typealias Rules = WindowsRouting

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

  /// The policy declares no `app.context`, so it takes any.
  typealias Context = SceneCore.JSONObject

  /// The screen that a link leads to. Nil if there is none, or its `requires` is false.
  static func screen(for url: URL, context: Context = Context()) -> Screen? {
    screen(for: SceneCore.Event.url(url), context: context)
  }

  static let policy = SceneCore.Policy(
    generated: #"""
      {
        "version": 3,
        "app": {"multiple_scenes":true,"lifecycle":"uikit"},
        "scenes": [
          {"name":"Library","declared":{"file":"routing.lua","line":1},"role":"application","can":"NOT SELF BEGINSWITH 'notes://doc/'","prefers":false},
          {"name":"Editor","declared":{"file":"routing.lua","line":2},"role":"application","can":false,"prefers":"SELF == 'notes://doc/' + $doc OR SELF BEGINSWITH 'notes://doc/' + $doc + '?'","opens_for":"SELF BEGINSWITH 'notes://doc/'","user_info":{"doc":""}}
        ],
        "screens": [
          {"name":"library","declared":{"file":"routing.lua","line":11}},
          {"name":"note","declared":{"file":"routing.lua","line":12},"params":{"doc":"string"}}
        ],
        "rules": [
          {"name":"a push carries a link","declared":{"file":"routing.lua","line":9},"on":["notification"],"decide":[{"action":"redirect","fields":[{"at":["argument"],"path":"payload.link"}]}]},
          {"name":"library","declared":{"file":"routing.lua","line":11},"screen":"library","route":"notes://library","decide":[{"action":"keep","data":{"screen":"library"}}]},
          {"name":"note","declared":{"file":"routing.lua","line":12},"screen":"note","route":"notes://doc/:doc","decide":[{"action":"keep","data":{"screen":"note","doc":null},"fields":[{"at":["data","doc"],"path":"params.doc"}]}]}
        ]
      }
      """#)
}
