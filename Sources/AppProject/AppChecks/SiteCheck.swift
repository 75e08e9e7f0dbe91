import SceneCore

extension Diagnostic.Code {
  package static let serviceNotInFile = Self("service-not-in-file")
}

/// Checks that a repository's association files and its apps name each other.
///
/// A file's host is seldom known. So an app is blamed only if no file that may serve its domain
/// names it, and then at the file that is most likely its own.
package struct SiteCheck {
  private let files: [FoundAssociationFile]
  private let apps: [FoundApp]

  package static func findings(in files: [FoundAssociationFile], among apps: [FoundApp])
    -> [Diagnostic]
  {
    let check = SiteCheck(
      files: files.filter(\.isReadable), apps: apps.filter { $0.plist != nil && !$0.isOverridden })
    // A malformed id has its own finding.
    let sound = check.files.filter { file in
      file.appIDs.allSatisfy { AssociationFile.fault(inAppID: $0) == nil }
    }
    let strangers = sound.filter { file in
      !file.appIDs.isEmpty && !apps.contains { $0.plist != nil && file.lists($0) }
    }
    return sound.compactMap(check.notEntitled)
      + check.apps.flatMap { app in
        check.notListed(app, sound: sound, strangers: strangers) + check.missingServices(of: app)
      }
  }

  private func notEntitled(_ file: FoundAssociationFile) -> Diagnostic? {
    let listed = apps.filter(file.lists)
    // With a variable in it, an app's id may only seem to be listed.
    guard !listed.contains(where: { $0.everyDomain.contains(where: file.mayServe) }),
      let app = listed.first(where: { $0.domains != nil && $0.build.knownBundleID != nil })
    else { return nil }
    let entry = file.host.map { "applinks:\($0)".quoted }
    return Diagnostic(
      .domainNotEntitled,
      "this file names \(app.name.quoted), whose entitlements have no \(entry ?? "`applinks:` domain"), "
        + "so no link opens it", severity: .warning, at: file.place,
      help: "add \(entry ?? "`applinks:` and this site's host") to the app's "
        + "`com.apple.developer.associated-domains`")
  }

  /// - Parameter strangers: The files that name none of the repository's apps.
  private func notListed(
    _ app: FoundApp, sound: [FoundAssociationFile], strangers: [FoundAssociationFile]
  ) -> [Diagnostic] {
    let shipping = app.shippingBuild
    var blamed = sound.filter { file in
      guard !file.appIDs.isEmpty else { return false }
      if file.lists(app) { return hasOtherTeam(file, app) }
      // A site may have several files, such as one for each stage.
      let domains = (shipping.domains ?? []).filter { isSurelyServed($0, by: file) }
      return domains.contains { domain in
        !files.contains { $0.mayServe(domain) && $0.lists(app) }
      }
    }
    if blamed.isEmpty, !files.contains(where: { $0.lists(app) }) {
      let isAlone = apps.count == 1 && app.domains == nil
      let candidates = strangers.filter { file in
        (isAlone || app.everyDomain.contains(where: file.mayServe))
          && likeliestApp(for: file) === app
      }
      blamed = Array(candidates.sorted { nearness($0, app) > nearness($1, app) }.prefix(1))
    }
    return blamed.map { finding(file: $0, lacks: shipping, of: app) } + onlyDebugListed(app, sound)
  }

  private func hasOtherTeam(_ file: FoundAssociationFile, _ app: FoundApp) -> Bool {
    guard let team = app.shippingBuild.team, let bundle = app.shippingBuild.knownBundleID else {
      return false
    }
    return app.everyDomain.contains(where: file.mayServe)
      && file.appIDs.contains { $0.hasSuffix(".\(bundle)") }
      && !file.appIDs.contains { $0.hasPrefix("\(team).") }
  }

  /// The file of a domain that the shipping app claims, with the development build's id alone.
  private func onlyDebugListed(_ app: FoundApp, _ sound: [FoundAssociationFile]) -> [Diagnostic] {
    let shipping = app.builds.filter { !$0.isForDebugging }
    guard let build = shipping.first(where: { $0.name == app.shippingBuild.name }) else {
      return []
    }
    return sound.filter { file in
      file.host != nil && file.lists(app)
        && (build.domains ?? []).contains { domain in
          isSurelyServed(domain, by: file)
            && !files.contains { other in
              other.mayServe(domain)
                && other.appIDs.contains { id in shipping.contains { $0.mayHave(id) } }
            }
        }
    }.map { finding(file: $0, lacks: build, of: app) }
  }

  /// By the file's host, or else because the apps that it names claim no other domain.
  private func isSurelyServed(_ domain: String, by file: FoundAssociationFile) -> Bool {
    guard !domain.hasUnresolvedVariable else { return false }
    if let host = file.host { return host.site == domain.site }
    let claimed = apps.filter(file.namesAnywhere).flatMap { $0.builds }
      .flatMap { $0.entitlements?.entries ?? [] }.filter { $0.service == "applinks" }
    return Set(claimed.map(\.host.text.site)) == [domain.site]
  }

  /// Of the apps that no file names.
  private func likeliestApp(for file: FoundAssociationFile) -> FoundApp? {
    apps.filter { app in
      !files.contains { $0.lists(app) }
        && (apps.count == 1 || app.everyDomain.contains(where: file.mayServe))
    }
    .max { nearness(file, $0) < nearness(file, $1) }
  }

  /// An id that is nearly the app's counts most, then a folder named for it, then a shared folder.
  private func nearness(_ file: FoundAssociationFile, _ app: FoundApp) -> Int {
    let bundles = file.appIDs.map { $0.cut(at: ".").tail ?? "" }
    let isSlip = Suggestion.closest(to: app.plist?.bundleID ?? "", among: bundles) != nil
    let folders = file.path.asciiLowercased.pieces(between: "/")
    let shared = zip(folders, app.path.asciiLowercased.pieces(between: "/")).prefix { $0 == $1 }
    return (isSlip ? 1000 : 0) + (folders.contains(app.name.asciiLowercased) ? 100 : 0)
      + shared.count
  }

  private func id(of build: AppBuild, like file: FoundAssociationFile) -> String {
    let known = file.services.values.joined().min()?.cut(at: ".").head
    return "\(build.team ?? known ?? "TEAM").\(build.plist?.bundleID ?? "")"
  }

  private func finding(file: FoundAssociationFile, lacks build: AppBuild, of app: FoundApp)
    -> Diagnostic
  {
    let id = id(of: build, like: file)
    let named = file.appIDs.firstOfEach.prefix(3).listed(joinedBy: "and")
    return Diagnostic(
      .appNotAssociated,
      "this file names \(named), but not the app \(id.quoted), so no link opens \(app.name.quoted)",
      severity: .warning, at: file.place, help: "add \(id.quoted) to the entry's `appIDs`")
  }

  /// A file that is surely a domain's, and does not name the app for a service that it claims there.
  private func missingServices(of app: FoundApp) -> [Diagnostic] {
    let build = app.shippingBuild
    let outcomes = [
      "applinks": "no link opens it", "activitycontinuation": "Handoff from the site fails",
      "webcredentials": "passkeys, saved passwords and sign-in callbacks fail",
    ]
    let entries = build.entitlements?.entries ?? []
    var seen: Set<String> = []
    return entries.compactMap { entry in
      let domain = entry.host.text
      let serving = files.filter { $0.mayServe(domain) }
      guard let outcome = outcomes[entry.service],
        !serving.contains(where: { ($0.services[entry.service] ?? []).contains(where: app.mayHave) }
        ),
        // A file with other apps under `applinks` has its own finding.
        let file = serving.first(where: {
          isSurelyServed(domain, by: $0) && (entry.service != "applinks" || $0.appIDs.isEmpty)
        }), seen.insert(entry.service + file.path).inserted
      else { return nil }
      let id = id(of: build, like: file)
      return Diagnostic(
        .serviceNotInFile,
        "\(app.name.quoted) is entitled to \("\(entry.service):\(domain)".quoted), but this file has "
          + "no `\(entry.service)` for it, so \(outcome)", severity: .warning, at: file.place,
        help: entry.service == "applinks"
          ? "add `applinks`, with an entry for \(id.quoted) in its `details`"
          : "add \(id.quoted) to `\"\(entry.service)\": {\"apps\": […]}`")
    }
  }
}

extension String {
  /// A domain without `www.` or `*.`, since one file usually serves them all.
  fileprivate var site: String {
    let (first, rest) = cut(at: ".")
    return ["www", "*"].contains(first) ? rest ?? self : self
  }
}
