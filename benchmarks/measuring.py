"""Times a program beside its peers, and prints each ratio with its target."""

import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

TURNS = 7
# For a ratio that is nearer to its target than a shared machine's times are to each other.
MANY_TURNS = 41

Command = list[str]
Measure = Callable[[], float]


def output(command: Command, folder: Path) -> str:
    return subprocess.run(command, cwd=folder, check=True, text=True, stdout=subprocess.PIPE).stdout


def in_turns(*measures: Measure, turns: int = TURNS) -> list[float]:
    """Each one's median. They take turns, so that all meet the same machine."""
    samples = [[measure() for measure in measures] for _ in range(turns)]
    return [statistics.median(column) for column in zip(*samples)]


def whole_process(command: Command, folder: Path) -> Measure:
    def milliseconds() -> float:
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        return (time.perf_counter() - start) * 1000

    return milliseconds


def peak_mebibytes(command: Command, folder: Path) -> float:
    # Measured by a small parent: a child inherits the peak of the process that starts it.
    timed = ["/usr/bin/time", "--format=%M", "--output=peak.txt", *command]
    subprocess.run(timed, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return int((folder / "peak.txt").read_text()) / 1024


class Report:
    def __init__(self) -> None:
        self.all_met = True

    def add_size(self, work: str, megabytes: float, at_most: float) -> None:
        met = megabytes <= at_most
        self.all_met &= met
        size = f"{megabytes:.2f} MB (target at most {at_most:g})"
        print(f"{work:46} {size}{'' if met else '  MISSED'}", flush=True)

    def add(self, work: str, pair: list[float], unit: str, at_most: float | None = None) -> None:
        ours, theirs = pair
        met = at_most is None or ours / theirs <= at_most
        self.all_met &= met
        target = "" if at_most is None else f" (target at most {at_most:.3g})"
        figures = f"{ours:7.1f} / {theirs:7.1f} {unit:3}  {ours / theirs:.3g} times"
        print(f"{work:46} {figures}{target}{'' if met else '  MISSED'}", flush=True)
