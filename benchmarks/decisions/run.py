#!/usr/bin/env python3
"""run.py PROGRAM: times scene-policy beside its peers, and prints each ratio with its target.

Each pair is measured in turns, several times over, so that both meet the same machine.
Exits with 1 if a target is missed, or a peer's checksum shows that it decided otherwise.
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import workload

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent))

from measuring import (  # noqa: E402
    Command,
    Measure,
    Report,
    in_turns,
    output,
    peak_mebibytes,
    whole_process,
)


class Benchmark:
    def __init__(self, program: str, scratch: Path) -> None:
        self.program = program
        self.usual, self.wide, self.long = (scratch / name for name in ("usual", "wide", "long"))
        self.checksum = workload.write(self.usual)
        wide_checksum = workload.write(self.wide, editors=800)
        workload.write(self.long, events=1_000_000)
        self.report = Report()
        for policy in ("system", "scripted"):
            self.check_decisions(policy, self.usual, self.checksum)
            self.check_decisions(policy, self.wide, wide_checksum)

    def command(self, verb: str, policy: str) -> Command:
        inputs = [str(HERE / f"{policy}.lua"), "events.jsonl", "--scenes", "scenes.json"]
        return [self.program, verb, *inputs, "--format", "json"]

    def check_decisions(self, policy: str, folder: Path, checksum: int) -> None:
        lines = output(self.command("run", policy), folder).splitlines()
        if sum(int(json.loads(line)["scene"]) for line in lines) != checksum:
            sys.exit(f"error: {policy}.lua decided otherwise than the workload expects")

    def ours(self, policy: str, folder: Path) -> Measure:
        command = self.command("bench", policy)
        return lambda: float(json.loads(output(command, folder))["ns_per_decision"])

    def peer(self, command: Command) -> Measure:
        def nanoseconds() -> float:
            each, checksum = output(command, self.usual).split()
            if int(checksum) != self.checksum:
                sys.exit(f"error: {command[0]} decided otherwise than the workload expects")
            return float(each)

        return nanoseconds

    def build_gnustep(self) -> bool:
        if not shutil.which("gnustep-config"):
            return False
        flags, libraries = (
            output(["gnustep-config", part], self.usual).split()
            for part in ("--objc-flags", "--base-libs")
        )
        source = str(HERE / "gnustep.m")
        output(["gcc", "-std=gnu11", "-w", *flags, source, "-o", "gnustep", *libraries], self.usual)
        return True

    def time_decisions(self) -> None:
        system = self.ours("system", self.usual)
        output(["gcc", "-O2", str(HERE / "floor.c"), "-o", "floor"], self.usual)
        pair = in_turns(system, self.peer(["./floor"]))
        self.report.add("system stage / C look-up", pair, "ns")
        if self.build_gnustep():
            pair = in_turns(system, self.peer(["./gnustep"]), turns=3)
            self.report.add("system stage / GNUstep's NSPredicate", pair, "ns")
        else:
            print("system stage / GNUstep's NSPredicate: not measured, as GNUstep is not installed")

        scripted = self.ours("scripted", self.usual)
        plain = self.peer(["lua5.4", str(HERE / "plain.lua"), "ids"])
        self.report.add("Lua function / plain Lua loop", in_turns(scripted, plain), "ns")
        for policy, few in (("system", system), ("scripted", scripted)):
            pair = in_turns(self.ours(policy, self.wide), few)
            self.report.add(f"801 scenes / 9 scenes, {policy}.lua", pair, "ns", 2)

    def time_replays(self) -> None:
        replay = self.command("run", "system")
        usual = whole_process(replay, self.usual)
        plain = whole_process(["lua5.4", str(HERE / "plain.lua"), "replay"], self.usual)
        self.report.add("replay / lua5.4 with lua-cjson", in_turns(usual, plain), "ms")
        pair = in_turns(whole_process(replay, self.long), usual, turns=3)
        self.report.add("1,000,000 payloads / 100,000, time", pair, "ms", 11)
        peaks = [peak_mebibytes(replay, folder) for folder in (self.long, self.usual)]
        self.report.add("1,000,000 payloads / 100,000, memory", peaks, "MiB", 1.1)
        if max(peaks) >= 100:
            print("MISSED: a replay must stay under 100 MiB")
            self.report.all_met = False


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(os.path.abspath(sys.argv[1]), Path(scratch))
        benchmark.time_decisions()
        benchmark.time_replays()
    return 0 if benchmark.report.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
