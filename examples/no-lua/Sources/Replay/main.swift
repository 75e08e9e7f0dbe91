// Runs an exported policy with no Lua, and holds it to the decisions that its specs made.
// From the repository's root, these commands write the two files beside this one:
//
//     scene-policy export policies/restaurants.lua --to json
//     scene-policy export policies/restaurants.lua --to cases

import Foundation
import SceneCore

func resource(_ name: String) throws -> Data {
  guard let url = Bundle.module.url(forResource: name, withExtension: "json") else {
    throw CocoaError(.fileNoSuchFile)
  }
  return try Data(contentsOf: url)
}

let policy = try Policy(json: resource("policy"))
let cases = try RecordedCase.list(json: resource("cases"))

var failures = 0
for recorded in cases {
  // A team that keeps its own Swift router calls that here.
  let decision = try policy.decide(recorded.event, scenes: recorded.scenes)
  guard decision != recorded.expected else { continue }
  print(
    "\(recorded.source): \(recorded.name)\n  expected \(recorded.expected)\n  got      \(decision)")
  failures += 1
}
print("\(cases.count - failures) of \(cases.count) cases decided as the specs did")
exit(failures == 0 && !cases.isEmpty ? 0 : 1)
