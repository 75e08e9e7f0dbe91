import PolicyHost

/// Property lists in their three forms, and association files, plain or signed.
///
/// A first line that starts with `http` is a link to try against the association file after it.
enum AppFilesTarget {
  static func check(_ input: [UInt8]) {
    let hasLink = input.starts(with: "http".utf8)
    let (link, rest) = hasLink ? input.firstLineAndRest : (Array("https://a.test/a".utf8), input)
    let file = SourceFile(path: "file", bytes: rest)
    _ = unlessRefused { try checkAssociation(file, link: Identifier(link.text)) }
    if !hasLink { _ = unlessRefused { try checkPropertyList(file) } }
  }

  private static func checkPropertyList(_ file: SourceFile) throws {
    let list = try PropertyList(file, limits: Limits())
    let value = list.root.json()
    let again = succeeding("cannot read \(value)") {
      try JSONValue(parsing: value.description, limits: .deepest)
    }
    expect(again == value, "\(value) reads back as \(again)")
    let variables = ["A": "$(B)$(B)", "B": "b c", "LOOP": "$(LOOP)"]
    try InfoPlist(list, variables: variables).findings.forEach(expectShowable)
    try Entitlements(list, variables: variables).findings.forEach(expectShowable)
  }

  /// The file that an export keeps gives the link to the same owner.
  private static func checkAssociation(_ file: SourceFile, link: Identifier) throws {
    let (association, findings) = try AssociationFile.read(file, limits: Limits())
    findings.forEach(expectShowable)
    var app = App()
    app.associations = [App.Association(domain: link.host ?? "", path: "file", file: association)]
    let again = succeeding("cannot read \(app.json)") { try App(JSONNode(app.json)) }
    var meter = WorkMeter(seconds: 0.1)
    let first = app.verdict(onLink: link, meter: &meter)
    let second = again.verdict(onLink: link, meter: &meter)
    expectPrintable(first.why)
    expect(meter.isExhausted || first.isOwned == second.isOwned, "\(first), then \(second)")
  }
}
