import LuaPolicy
import PolicySpecs
import SceneCore

extension SpecRunner {
  /// Runs specs and gathers their decisions.
  ///
  /// - Parameters:
  ///   - paths: Spec files, folders of them, and policies. If there are policies, only their
  ///     decisions are kept; with no other path, the specs are looked for in their folders.
  ///   - printSink: Takes each line of `print`.
  package func recordCases(paths: [String], printSink: @escaping (String) -> Void)
    throws(Diagnostic) -> (cases: [RecordedCase], report: SpecReport)
  {
    let policies = paths.filter {
      $0.hasSuffix(".json") || $0.hasSuffix(".lua") && !$0.hasSuffix("_spec.lua")
    }
    for path in policies { _ = try ByteSource(path: path) }
    var specs = paths.filter { !policies.contains($0) }
    if specs.isEmpty {
      specs = policies.map { FilePaths.resolve(".", from: FilePaths.folder(of: $0)) }
    }

    var runner = self
    runner.options.collectsDecisions = true
    let report = runner.run(paths: specs.isEmpty ? ["."] : specs, printSink: printSink)
    let wanted = policies.map(FilePaths.real)
    let decisions = report.decisions.filter {
      wanted.isEmpty || wanted.contains($0.policyPath.flatMap(FilePaths.real))
    }
    let cases = decisions.map { made in
      RecordedCase(
        name: made.test ?? "", source: "\(made.place)", policy: made.policyPath ?? "",
        scenes: made.scenes, event: made.event, expected: made.decision)
    }
    return (cases, report)
  }
}
