#!/usr/bin/env python3
"""routes.py PROGRAM: times whole decisions on links beside Go's httprouter.

Exits with 1 if a target is missed, or a checksum shows that either side decided otherwise.
"""

import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import routes_workload as workload
from measuring import Command, Measure, Report, in_turns, output

TURNS = 11


class Benchmark:
    def __init__(self, program: str, scratch: Path) -> None:
        self.program = program
        self.report = Report()
        self.few, self.usual, self.many, self.web = (
            scratch / name for name in ("few", "usual", "many", "web")
        )
        sizes = {self.few: 30, self.usual: 300, self.many: 3000}
        self.checksums = {folder: workload.write(folder, size) for folder, size in sizes.items()}
        self.httprouter = workload.httprouter(self.usual, self.checksums[self.usual])

    def command(self, verb: str, policy: str, events: str = "events.jsonl") -> Command:
        return [self.program, verb, policy, events, "--scenes", "scenes.json", "--format", "json"]

    def decisions(self, policy: str, folder: Path) -> list[dict[str, Any]]:
        return list(map(json.loads, output(self.command("run", policy), folder).splitlines()))

    def bench(self, policy: str, folder: Path) -> Measure:
        command = [*self.command("bench", policy), "--duration", "0.2s"]
        return lambda: float(json.loads(output(command, folder))["ns_per_decision"])

    def ours(self, policy: str, folder: Path) -> Measure:
        found = [decision["data"] for decision in self.decisions(policy, folder)]
        if sum(data["route"] + len(data["id"]) for data in found if data) != self.checksums[folder]:
            sys.exit(f"error: {policy} decided otherwise than the workload expects")
        return self.bench(policy, folder)

    def time_decisions(self) -> None:
        for path in sorted(self.usual.glob("*.lua"), key=lambda path: path.stem):
            # That one is app.py's.
            if path.stem == "screens":
                continue
            pair = in_turns(self.ours(path.name, self.usual), self.httprouter, turns=TURNS)
            self.report.add(f"{path.name} / httprouter", pair, "ns")
        for name in ("route.lua", "when.lua"):
            pair = in_turns(self.ours(name, self.many), self.ours(name, self.few), turns=TURNS)
            self.report.add(f"3,000 routes / 30, {name}", pair, "ns", 2)

    def time_associations(self) -> None:
        owned = workload.write_associated(self.web)
        decisions = self.decisions("links.lua", self.web)
        if sum(each["action"] != "ignore" for each in decisions) != owned:
            sys.exit("error: links.lua decided otherwise than the workload expects")
        pair = in_turns(self.bench("links.lua", self.web), self.httprouter, turns=TURNS)
        self.report.add("a link against 100 components / httprouter", pair, "ns")


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(os.path.abspath(sys.argv[1]), Path(scratch))
        benchmark.time_decisions()
        benchmark.time_associations()
    return 0 if benchmark.report.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
