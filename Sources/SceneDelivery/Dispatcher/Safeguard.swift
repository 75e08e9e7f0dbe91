/// Something that a dispatcher does against a known way to lose, repeat or misplace an event.
/// Tests switch each off, to show that they would notice its loss.
package enum Safeguard: Sendable, CaseIterable {
  case takesConnectionOptions
  case pairsTapReports
  case pairsIntentReports
  case waitsForTapsWindow
  case waitsUntilReady
  case waitsUntilConnected
  case takesEventsInTurn
  case waitsForWindowsToRest
  case remembersScenesAtArrival
  case leavesOpenedWindowOut
  case closesWindowPastLimit
  case knowsOwnActivity
  case tellsRestorationFromLaunch
  case decidesHeldEventsAgain
  case replacesWindowThatHasGone
  case boundsCount
  case boundsAge
  case fallsBackWhenRefused
  case timesOutRequests
  case closesLast
  case handsOverOnError
  case completesWithoutWaiting
  case updatesConditions
  case tracksLastUse
  case tellsChosenWindowFromOthers
  case savesSceneState
}
