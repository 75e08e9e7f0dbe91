"""What benchmarks/containment runs. The first event meets the trouble, and a launch follows it."""

from containment_setup import ANSWERED, DATA, DEPTH, MIB, SPACE, WORK, Case
from containment_setup import forever, loading, nested, push, windows
from containment_setup import accented_target, long_list, long_target, varied_target

SPIN = "function() while true do end end"
HUGE = "local a, b = ('x'):rep(2^24), ('x'):rep(2^24)"
CLAUSES = "(\"SELF LIKE '*a?b' OR \"):rep(%d) .. 'SELF == nil'"
EXPLAIN = ("--explain",)
EXPLAIN_TEXT = ("--explain", "--format", "text")
DEEPEST = ("--max-depth", "512")
DECISIONS = f"decisions from one rule|{SPACE}"
BACKTRACKING = "\"SELF MATCHES '(a+)+b'\""
SEARCH = "^(time|backtracking) limit"
TABS = "scene 'Tabs' { prefers = 'SELF IN $tabs', user_info = { tabs = tabs } }"

LUA = [
    Case("endless loop", WORK, "while true do end"),
    Case("endless loop in pcall", WORK, f"while true do pcall({SPIN}) end"),
    Case("endless loop in an error handler", WORK, f"while true do xpcall(error, {SPIN}) end"),
    Case(
        "endless loop in __close",
        WORK,
        f"local x <close> = setmetatable({{}}, {{__close = {SPIN}}})",
    ),
    Case("endless loop in __tostring", WORK, f"error(setmetatable({{}}, {{__tostring = {SPIN}}}))"),
    loading("endless loop while loading", WORK, "while true do end"),
    Case("deep recursion", "call|stack", "local function f() return 1 + f() end f()"),
    Case("deep recursion through pcall", "call|stack", "local function f() pcall(f) f() end f()"),
    Case(
        "deep recursion through gsub",
        "call|stack",
        "local function f() string.gsub('a', 'a', f) end f()",
    ),
    forever("growing table", "t[#t + 1] = {}", "local t = {}"),
    forever("growing string", "s = s .. s", "local s = 'x'"),
    Case("huge string.rep", SPACE, "local s = ('x'):rep(2^40)"),
    forever("huge string.rep of nothing", "local s = (''):rep(2^60)"),
    Case("backtracking Lua pattern", WORK, "string.find(('a'):rep(1e4), '(.-)a(.-)a(.-)b')"),
    Case("huge table.move", WORK, "table.move({}, 1, 2^50, 2)"),
    Case(
        "huge table.concat",
        SPACE,
        f"{HUGE} local t = {{}} for i = 1, 1e4 do t[i] = a end table.concat(t)",
    ),
    Case("huge table.sort", WORK, "local t = {} for i = 1, 1e6 do t[i] = -i end table.sort(t)"),
    Case(
        "table.sort of huge strings",
        WORK,
        f"{HUGE} local t = {{}} for i = 1, 1e4 do t[i] = i % 2 == 0 and a or b end table.sort(t)",
    ),
    forever("comparing huge strings", "local x = a < b", HUGE),
    forever("joining huge strings", "local x = a .. 'y'", HUGE),
    forever("upper case of huge strings", "a:upper()", HUGE),
    forever("quoting huge strings", "string.format('%q', a)", "local a = ('\\0'):rep(2^23)"),
    forever("huge error messages", "pcall(error, a)", HUGE),
    forever(
        "pairs of a large table", "next(t)", "local t = {} for i = 1, 2e5 do t['k' .. i] = i end"
    ),
    Case("flood of print", "for `print`|^time limit", "while true do print('line') end"),
    Case(
        "writes to a large loaded table",
        ANSWERED,
        "for i = 1, #t do t[i].a = 1 end",
        top="local t = {} for i = 1, 4e5 do t[i] = {} end",
        may_not_load=True,
    ),
]

VALUES = [
    Case("cyclic data", "cycle", "local t = {} t.t = t return keep(t)"),
    Case("enormous data", DATA, f"{HUGE} return keep {{ a }}"),
    Case(
        "data that doubles", DATA, "local t = {} for i = 1, 100 do t = { t, t } end return keep(t)"
    ),
    Case("deep data", DEPTH, "local t = {} for i = 1, 1e5 do t = { t } end return keep(t)"),
    Case(
        "data of many fields",
        DATA,
        "local t, f = {}, field 'payload' for i = 1, 1e5 do t[i] = f end return keep(t)",
        event=long_list,
    ),
    Case("event past its size", "for one event", event=lambda: push("a" * 64 * MIB)),
    Case("event past its depth", DEPTH, event=lambda: nested(400_000)),
    Case(
        "event at the greatest depth",
        "decided",
        "return keep(event.payload)",
        event=lambda: nested(511),
        flags=DEEPEST + EXPLAIN,
    ),
    Case("event past the greatest depth", DEPTH, event=lambda: nested(512), flags=DEEPEST),
    Case(
        "event with many keys",
        ANSWERED,
        "return keep(event.payload)",
        event=lambda: push("a", **{f"k{i}": 0 for i in range(90_000)}),
    ),
    loading("policy past its size", "for one file", lambda: "--" + "x" * 17 * MIB),
    loading("scenes past their size", "for one file", "", scenes=windows(500_000)),
    forever("json.decode in a loop", "json.decode(s)", "local s = '[' .. ('[],'):rep(3e5) .. '0]'"),
    forever(
        "json.decode kept",
        "t[#t + 1] = json.decode(s)",
        "local t, s = {}, '[' .. ('{},'):rep(3e5) .. '0]'",
    ),
    forever(
        "json.decode failing",
        "pcall(json.decode, s)",
        "local s = ('['):rep(100) .. ('\\n'):rep(1e6)",
    ),
    forever(
        "identifier in a loop",
        "local x = identifier(s).query",
        "local s = 'a://b?' .. ('a&'):rep(5e5)",
    ),
    forever(
        "identifier:satisfies in a loop",
        "identifier(s):satisfies('host == 1')",
        "local s = 'a://b/' .. ('a/'):rep(5e5)",
    ),
    forever("decisions in a loop", "keep { 1 }"),
    forever("fields in a loop", "field(s)", "local s = 'payload' .. ('.a'):rep(5e5)"),
]

PREDICATES = [
    Case(
        "backtracking LIKE",
        WORK,
        when="\"SELF LIKE '*\" .. ('a'):rep(1e4) .. \"b'\"",
        event=long_target,
    ),
    Case("backtracking MATCHES", SEARCH, when=BACKTRACKING, event=lambda: push("a" * 60)),
    Case(
        "MATCHES on a long target",
        SEARCH,
        when="\"SELF MATCHES '(a|b)*c'\"",
        event=long_target,
    ),
    Case(
        "LIKE from the payload",
        WORK,
        when="'SELF LIKE payload.p'",
        event=lambda: push("a" * 600_000, p="*" + "a" * 300_000 + "b"),
    ),
    Case(
        "MATCHES from the payload",
        SEARCH,
        when="'SELF MATCHES payload.p'",
        event=lambda: push("a" * 60, p="(a*)*b"),
    ),
    Case(
        "long MATCHES from the payload",
        "`MATCHES` pattern",
        when="'SELF MATCHES payload.p'",
        event=lambda: push(p="a|" * 400_000),
    ),
    Case(
        "slow sets in MATCHES",
        ANSWERED,
        when="'SELF MATCHES[c] payload.p'",
        event=lambda: push(p="[\\p{L}]" * 2300),
    ),
    Case(
        "slow names in MATCHES",
        ANSWERED + "|`MATCHES`",
        when="'SELF MATCHES payload.p'",
        event=lambda: push(p="\\p{na=SPACE}" * 1300),
    ),
    Case(
        "MATCHES for each of a list",
        ANSWERED,
        when="'ANY payload.t MATCHES[c] payload.p'",
        event=lambda: push(t=["a"] * 1000, p="[\\p{L}]" * 2300),
    ),
    Case(
        "folding an accented target",
        ANSWERED,
        when="(\"SELF CONTAINS[cd] 'x' OR \"):rep(1000) .. 'SELF == nil'",
        event=accented_target,
    ),
    Case(
        "folding a varied target",
        ANSWERED,
        when="(\"SELF CONTAINS[cd] 'x' OR \"):rep(1000) .. 'SELF == nil'",
        event=varied_target,
    ),
    Case(
        "a list against a list",
        WORK,
        when="'ANY payload.a IN payload.b'",
        event=lambda: push(a=[0] * 200_000, b=[1] * 200_000),
    ),
    Case(
        "many clauses on a long list",
        ANSWERED,
        when="('ANY payload.list == 1 OR '):rep(3e4) .. 'SELF == nil'",
        event=long_list,
    ),
    Case(
        "many copies of a long list",
        ANSWERED,
        when="'{' .. ('payload.list.a,'):rep(3e4) .. '1} == 1'",
        event=long_list,
    ),
    Case(
        "many joins of a long target",
        ANSWERED,
        when="'{' .. ('SELF+1,'):rep(3e4) .. '1} == 1'",
        event=long_target,
    ),
    Case(
        "many lengths of a long target",
        ANSWERED,
        when="('target.length == 1 OR '):rep(3e4) .. 'SELF == nil'",
        event=accented_target,
    ),
    Case(
        "many reads of a long query",
        ANSWERED,
        when="('identifier.query.b == 1 OR '):rep(3e4) .. 'SELF == nil'",
        event=lambda: push("a://b?" + "a&" * 500_000),
    ),
    Case(
        "many clauses, explained", ANSWERED, when=CLAUSES % 40_000, flags=EXPLAIN, may_not_load=True
    ),
    Case(
        "many clauses, explained as text",
        ANSWERED,
        when=CLAUSES % 40_000,
        flags=EXPLAIN_TEXT,
        may_not_load=True,
    ),
    Case(
        "nested clauses, explained",
        ANSWERED,
        when="('('):rep(120) .. " + CLAUSES % 30_000 + " .. (' OR 1 == 1) AND 1 == 1'):rep(120)",
        flags=EXPLAIN,
        may_not_load=True,
    ),
    Case(
        "Lua, then a slow `when`",
        SEARCH,
        when=BACKTRACKING,
        event=lambda: push("a" * 60),
        top=f"rule 'slow' {{ on = 'notification', decide = function() {HUGE} "
        "for i = 1, 300 do local x = a == b end end }",
    ),
    Case(
        "many clauses on a long integer",
        ANSWERED,
        when="('payload.n == 1 OR '):rep(3e4) .. 'SELF == nil'",
        event=lambda: push()[:-1] + ',"n":' + "9" * 1_000_000 + "}",
    ),
    Case("deep predicate", DEPTH, "predicate(('('):rep(1e5) .. 'a == 1')"),
    Case(
        "predicate at the greatest depth",
        "decided",
        when="('NOT ('):rep(255) .. 'SELF == 1' .. (')'):rep(255)",
        flags=DEEPEST + EXPLAIN,
    ),
    Case(
        "predicate that deepens",
        f"{DEPTH}|{WORK}",
        "local p = true while true do p = predicate.none { p } end",
    ),
    forever("predicate that doubles", "p = predicate.all { p, p }", "local p = 'a == 1'"),
    forever("predicate in a loop", "i = i + 1 predicate('a == ' .. i)", "local i = 0"),
    forever(
        "predicate of 1 MiB in a loop", "predicate(s)", "local s = ('a=b||'):rep(2e5) .. 'a=b'"
    ),
    forever("predicate of 1 MiB of terms", "predicate(s)", "local s = ('a+'):rep(5e5) .. 'a=b'"),
    Case(
        "predicate of many MATCHES",
        "`MATCHES` pattern",
        r"predicate(([[a MATCHES[c] '[\\p{L}]' OR ]]):rep(3e4) .. 'a=b')",
    ),
    forever(
        "predicates of many MATCHES in a loop",
        "i = i + 1 predicate(s .. i)",
        r"local i, s = 0, ([[a MATCHES[c] '[\\p{L}]' OR ]]):rep(1000) .. 'a='",
    ),
    forever(
        "predicate with a repeated argument",
        "predicate(s, t)",
        "local s, t = '%@ == 1', {} for i = 1, 60 do t = { t, t } end",
    ),
    Case(
        "predicate that repeats by :=",
        "`:=` variables",
        "local s = '{$a0 := {1, 1}' for i = 1, 60 do "
        "s = s .. (', $a%d := {$a%d, $a%d}'):format(i, i - 1, i - 1) end predicate(s .. '} == 1')",
    ),
]

SIZE = [
    loading(
        "one predicate of 16 MiB",
        SPACE,
        lambda: "rule 'r' { when = '" + "SELF=1||" * (2 * MIB - 100) + "1=1', decide = keep() }",
    ),
    loading(
        "16 MiB of predicates",
        SPACE,
        lambda: "".join(
            f"rule 'r{i}' {{ on = 'url', when = '{'SELF=1||' * 120_000}1={i}', decide = keep() }}\n"
            for i in range(17)
        ),
    ),
    loading("16 MiB of Lua", ANSWERED, lambda: "local a = 0\n" + "a=a+1\n" * (16 * MIB // 6 - 100)),
    loading(
        "16 MiB of Lua constants",
        ANSWERED,
        lambda: "local a = {" + "".join(f"'{i}'," for i in range(1_700_000)) + "}",
    ),
    loading("endless rules", SPACE, "for i = 1, 2^60 do rule('r' .. i) { decide = keep() } end"),
    loading(
        "endless scenes with user_info",
        SPACE,
        "local t = { a = ('x'):rep(2^22) } "
        "for i = 1, 2^60 do scene('s' .. i) { user_info = t } end",
    ),
    loading(
        "endless scenes with long lists",
        SPACE,
        "local t = {} for i = 1, 1e4 do t[i] = 'a' end "
        "for i = 1, 2^60 do scene('s' .. i) { matching = t } end",
    ),
    loading(
        "10,000 scenes and rules declared",
        ANSWERED,
        "for i = 1, 1e4 do scene('s' .. i) {} "
        "rule('r' .. i) { on = 'url', decide = open('s' .. i) } end",
    ),
    loading("10,000 open scenes", ANSWERED, "", scenes=windows(10_000)),
    loading(
        "10,000 open scenes, explained as text",
        ANSWERED,
        "",
        scenes=windows(10_000),
        flags=EXPLAIN_TEXT,
    ),
    loading("16 MiB of open scenes", ANSWERED + "|limit", "", scenes=windows(380_000)),
    loading(
        "open scenes with a slow function",
        ANSWERED,
        "scene 'Slow' { can = function() for i = 1, 4e6 do end return true end }",
        scenes=windows(1000, "Slow"),
    ),
    loading(
        "open scenes with a long list",
        ANSWERED,
        f"local tabs = {{}} for i = 1, 1e5 do tabs[i] = 't' .. i end {TABS}",
        scenes=windows(1000, "Tabs"),
    ),
    forever("scenes:where in a loop", "scenes:where('id == 1')", scenes=windows(10_000)),
    forever("scenes:able in a loop", "scenes:able('a')", scenes=windows(10_000)),
    Case(
        "many decisions from one rule",
        DECISIONS,
        "local t, d = {}, background() for i = 1, 2e6 do t[i] = d end return t",
    ),
    Case(
        "many decisions, explained as text",
        DECISIONS,
        "local t, d = {}, background() for i = 1, 2e5 do t[i] = d end return t",
        flags=EXPLAIN_TEXT,
    ),
    Case(
        "many decisions from many lists",
        DECISIONS,
        "local t, u, d = {}, {}, background() "
        "for i = 1, 1e5 do t[i], u[i] = d, t end return table.unpack(u)",
    ),
    Case(
        "many decisions with long reasons",
        DATA,
        "local t, d = {}, ignore(('x'):rep(1e6)) for i = 1, 1e3 do t[i] = d end return t",
    ),
    Case(
        "many decisions that open",
        DECISIONS,
        "local t = {} for i = 1, 1e5 do t[i] = open 'Main' end return t",
    ),
]

CASES = LUA + VALUES + PREDICATES + SIZE
