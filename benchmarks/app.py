#!/usr/bin/env python3
"""app.py PROGRAM: measures what an app pays, with the client program, beside Go's httprouter.

Exits with 1 if a target is missed, or a checksum shows that either side decided otherwise.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import routes_workload as workload
from measuring import MANY_TURNS, Measure, Report, in_turns, output

CLIENT = Path(__file__).resolve().parent / "client"

# Each build of the client, with how it is given the policy, and the most megabytes it may have.
BUILDS = {"WithLua": ("bundle", 2.2), "WithoutLua": ("json", 1.6)}


def build_client(program: str, folder: Path) -> None:
    """Builds every form of it. The typed one's own sources last only as long as the build."""
    generated = CLIENT / "Sources/Typed/Generated"
    generated.mkdir(exist_ok=True)
    try:
        routing = str(generated / "Routing.swift")
        output([program, "export", "screens.lua", "--to", "swift", "-o", routing], folder)
        count = len((folder / "routes.txt").read_text().splitlines())
        cases = [f"case .r{n}(let id): {n} + id.utf8.count" for n in range(1, count + 1)]
        opening = "extension Routing.Screen { var checksum: Int { switch self {"
        workload.write_lines(generated / "Checksum.swift", [opening, *cases, "} } }"])
        subprocess.run(["swift", "build", "-q", "-c", "release"], cwd=CLIENT, check=True)
    finally:
        shutil.rmtree(generated)


def main(program: str, folder: Path) -> int:
    checksum = workload.write(folder)
    httprouter = workload.httprouter(folder, checksum)
    build_client(program, folder)

    def client(name: str, figure: str) -> Measure:
        def measure() -> float:
            printed = output([f"./{name}", f"{name}.json"], folder).split()
            figures = dict(zip(["launch", "link", "router", "checksum"], map(float, printed)))
            if figures["checksum"] != 2 * checksum:
                sys.exit(f"error: {name} decided otherwise than the workload expects")
            return figures[figure]

        return measure

    def loading(name: str) -> Measure:
        return lambda: float(output([f"./{name}", "screens.json", "--load-only"], folder)) / 1000

    report = Report()
    for name, (form, megabytes) in BUILDS.items():
        subprocess.run(["strip", "-o", folder / name, CLIENT / ".build/release" / name], check=True)
        output([program, "export", "route.lua", "--to", form, "-o", f"{name}.json"], folder)
        report.add_size(f"{name}, stripped", (folder / name).stat().st_size / 1e6, megabytes)
    for work, figure, target in [
        ("a link, from receive to the handler", "link", 4),
        ("a kept Router", "router", 1.25),
        ("launch with a bundle, to the first link", "launch", 8000),
    ]:
        pair = in_turns(client("WithLua", figure), httprouter, turns=MANY_TURNS)
        report.add(work, pair, "ns", target)

    shutil.copy(CLIENT / ".build/release/Typed", folder)
    links = in_turns(client("Typed", "link"), client("WithoutLua", "link"), turns=MANY_TURNS)
    report.add("a typed link, against an untyped one", links, "ns", 1.5)
    output([program, "export", "screens.lua", "--to", "json", "-o", "screens.json"], folder)
    loads = in_turns(loading("Typed"), loading("WithoutLua"), turns=MANY_TURNS)
    report.add("loading generated screens, against their export", loads, "us", 1)
    return 0 if report.all_met else 1


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(os.path.abspath(sys.argv[1]), Path(scratch)))
