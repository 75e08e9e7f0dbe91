import Foundation
import SceneCore

/// The links that have just gone to the browser, any of which may be on its way back.
struct BrowserVisits {
  private(set) var links: [String] = []
  private var end = Date.distantPast

  /// Whether a link that arrives now may be the echo of one.
  func areRecent(at now: Date) -> Bool { now <= end }

  func adding(_ link: String, at now: Date) -> BrowserVisits {
    var visits = self
    visits.links = (areRecent(at: now) ? links : []) + [link]
    visits.end = now + Timeouts.browser
    return visits
  }
}

// Carries out `external()`. The system should not give an app its own link back, but a site may
// send the browser straight back to the app, by the same link or by a new one each time.
extension SceneDispatcher {
  /// How many links in quick succession may go to the browser.
  private static let mostBrowserVisits = 3

  func openInBrowser(_ link: String, for item: PendingEvent) {
    let event = item.event
    let normal = link.normalLink
    let visits = item.earlierBrowserLinks
    guard !visits.contains(normal), visits.count < Self.mostBrowserVisits else {
      return onProblem(ReasonToGiveUp.browserLoop.diagnostic(for: event.kind), event)
    }
    let refused: SceneSystem.Refusal = { [weak self] error in
      let detail = (error as? Diagnostic)?.message ?? error.localizedDescription
      self?.onProblem(ReasonToGiveUp.noBrowser.diagnostic(for: event.kind, detail: detail), event)
    }
    guard let url = URL(string: link) else {
      return refused(Diagnostic(.invalidValue, "it is no valid URL"))
    }
    browserVisits = browserVisits.adding(normal, at: now)
    system.openInBrowser(url, refused: refused)
  }
}
