"""The policy, event and scenes that make one case of benchmarks/containment."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

MIB = 1 << 20
# Which of steps, time and memory runs out first depends on the machine.
WORK = "^(step|time) limit"
SPACE = "^(step|time|memory) limit"
ANSWERED = f"^decided|{SPACE}"
DEPTH = "^nesting depth limit"
DATA = "for `data`|^time limit"


def push(target: str = "a", **members: object) -> str:
    aps = {"alert": "Hi", "target-content-id": target}
    return json.dumps({"aps": aps, **members}, ensure_ascii=False, separators=(",", ":"))


def long_target() -> str:
    return push("a" * (MIB - 100))


def accented_target() -> str:
    return push("É" * (MIB // 2 - 100))


def varied_target() -> str:
    return push("".join(map(chr, range(0x10000, 0x10000 + MIB // 4 - 100))))


def long_list() -> str:
    return push(list=[0] * (MIB // 2 - 100))


def nested(depth: int) -> str:
    return push()[:-1] + ',"deep":' + "[" * depth + "]" * depth + "}"


def windows(count: int, configuration: str = "Main") -> Callable[[], list[dict[str, str]]]:
    return lambda: [{"id": f"s{i}", "configuration": configuration} for i in range(count)]


@dataclass(frozen=True)
class Case:
    name: str
    expected: str
    """A regular expression for the limit's name, or for "decided"."""
    body: str = "return keep()"
    """The function of the rule for the first event."""
    when: str = "true"
    top: str | Callable[[], str] = ""
    """Lua that runs as the policy loads."""
    event: Callable[[], str] = push
    scenes: Callable[[], list[dict[str, str]]] = windows(1)
    flags: tuple[str, ...] = ()
    may_not_load: bool = False

    def policy(self) -> str:
        return f"""scene "Main" {{}}
{self.top if isinstance(self.top, str) else self.top()}
rule "trouble" {{ on = "notification", when = {self.when}, decide = function(event, scenes)
  leaked = true
  {self.body}
end }}
rule "next" {{ on = "launch", decide = function() return keep {{ clean = not leaked }} end }}
"""


def loading(name: str, expected: str, top: str | Callable[[], str], **rest: Any) -> Case:
    return Case(name, expected, top=top, may_not_load=True, **rest)


def forever(name: str, statement: str, setup: str = "", **rest: Any) -> Case:
    body = f"{setup} while true do {statement} end"
    return Case(name, SPACE, body, **rest)
