#!/usr/bin/env python3
"""Times `verify` and `diff` on large and on hostile policies.

Usage: benchmarks/proofs.py [PATH-TO-scene-policy]

The program should be a release build. Each case is run three times. The table has the least
wall-clock and CPU time, the greatest peak memory, and the wall-clock time as a ratio to `run`
loading the same policy and deciding one event.
"""

import json
import os
import random
import string
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
SCENES = 50
CLAUSES = 20
RUNS = 3


class Case(NamedTuple):
    name: str
    conditions: list[str]
    # With these too, the case is a `diff`.
    changed: list[str] | None = None


class Measure(NamedTuple):
    wall: float
    cpu: float
    mebibytes: float
    output: str


def word(generator: random.Random) -> str:
    return "".join(generator.choices(string.ascii_lowercase, k=6))


def large(suffix: Callable[[int, str], str], options: str = "") -> list[str]:
    """For each scene, equality, prefix and suffix clauses in turn."""
    generator = random.Random(1)
    conditions = []
    for scene in range(SCENES):
        forms: list[Callable[[str], str]] = [
            lambda text: f"SELF =={options} 'app://item/{text}'",
            lambda text: f"SELF BEGINSWITH{options} 'app://{text}/'",
            lambda text: suffix(scene, text),
        ]
        clauses = [forms[index % 3](word(generator)) for index in range(CLAUSES)]
        conditions.append(" OR ".join(clauses))
    return conditions


def cases() -> list[Case]:
    def own(scene: int, text: str) -> str:
        return f"(SELF BEGINSWITH 'file:///{scene}/' AND SELF ENDSWITH '.{text}')"

    tied = large(lambda _, text: f"SELF ENDSWITH '.{text}'")
    folded = large(lambda _, text: f"SELF ENDSWITH[cd] '.{text}'", "[cd]")
    apart = large(own)
    generator = random.Random(2)
    contains = [f"SELF CONTAINS '{word(generator)}'" for _ in range(40)]
    gap = "?" * 20
    late_a, late_b = f"SELF LIKE '*a{gap}'", f"SELF LIKE '*b{gap}'"
    either = f"SELF LIKE '*a{gap}' OR SELF LIKE '*a{gap}?*'"

    def edited(conditions: list[str]) -> list[str]:
        return conditions[:25] + [conditions[25] + " OR SELF == 'app://new'"] + conditions[26:]

    return [
        Case("50 scenes, no tie", apart),
        Case("50 scenes, every pair ties", tied),
        Case("50 scenes, every pair ties, [cd]", folded),
        Case("diff of 50 scenes, no tie", apart, edited(apart)),
        Case("diff of 50 scenes, every pair ties", tied, edited(tied)),
        Case("40 CONTAINS, all needed", [" AND ".join(contains[:20]), " AND ".join(contains[20:])]),
        Case("40 CONTAINS, none possible", [" AND ".join(contains), "NOT SELF LIKE '*??????*'"]),
        Case("LIKE '*a' and 20 ?, a tie", [late_a, "SELF ENDSWITH 'z'"]),
        Case("LIKE '*a' and 20 ?, no tie", [late_a, late_b]),
        Case("LIKE '*a' and 20 ?, negated", [f"SELF LIKE '*a{gap}*'", f"NOT ({either})"]),
        Case("50 such LIKE", [f"SELF LIKE '*{chr(0x4E00 + n)}{gap}'" for n in range(SCENES)]),
    ]


def write_policy(path: Path, conditions: list[str]) -> str:
    lines = [
        f'scene "S{index}" {{ can = false, prefers = "{condition}", '
        f"opens_for = \"SELF == 'new/{index}'\" }}"
        for index, condition in enumerate(conditions)
    ]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return str(path)


def measure(command: list[str]) -> Measure:
    runs = []
    for _ in range(RUNS):
        with tempfile.TemporaryFile() as output:
            start = time.perf_counter()
            process = subprocess.Popen(command, stdout=output)
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode not in (0, 1):
                sys.exit(f"{' '.join(command)} ended with status {process.returncode}")
            output.seek(0)
            unit = 1 << 20 if sys.platform == "darwin" else 1 << 10
            cpu = usage.ru_utime + usage.ru_stime
            runs.append(Measure(wall, cpu, usage.ru_maxrss / unit, output.read().decode()))
    return Measure(
        min(run.wall for run in runs),
        min(run.cpu for run in runs),
        max(run.mebibytes for run in runs),
        runs[0].output,
    )


def main() -> None:
    program = sys.argv[1] if len(sys.argv) > 1 else str(ROOT / ".build/release/scene-policy")
    print(f"{'case':36} {'wall s':>7} {'CPU s':>7} {'x run':>7} {'MiB':>5}  findings  unknown")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for case in cases():
            policy = write_policy(folder / "old.lua", case.conditions)
            numbers = range(len(case.conditions))
            scenes = [{"id": f"s{n}", "configuration": f"S{n}"} for n in numbers]
            (folder / "scenes.json").write_text(json.dumps(scenes), encoding="utf-8")
            options = ["--scenes", str(folder / "scenes.json"), "--format", "json"]
            command = ["verify", policy]
            if case.changed:
                command = ["diff", policy, write_policy(folder / "new.lua", case.changed)]
            peer = measure([program, "run", policy, "--target", "x", *options])
            proof = measure([program, *command, *options])
            report = json.loads(proof.output)
            print(
                f"{case.name:36} {proof.wall:7.2f} {proof.cpu:7.2f} {proof.wall / peer.wall:7.0f}"
                f" {proof.mebibytes:5.0f}  {len(report['findings']):8}  {len(report['unknown']):7}",
                flush=True,
            )


if __name__ == "__main__":
    main()
