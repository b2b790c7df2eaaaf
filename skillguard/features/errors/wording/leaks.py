"""Internals in an error message. A pattern is compiled only once its literal has been seen."""

import re

from skillguard.features.errors.model import LeakKind
from skillguard.features.errors.wording.credentials import secret_spans

_Signs = tuple[tuple[str, str], ...]

_STACK_TRACES: _Signs = (
    ("Traceback (most recent call last)", ""),
    ('File "', r'File "[^"\n]{1,300}", line \d'),
    ("at ", r"(?m)^[ \t]{1,12}at [^\n]{1,300}(?::\d+:\d+\)?|\(<anonymous>\)|\(native\))[ \t]*$"),
    ("at ", r"\bat (?:async |new )?[\w$.<>]{1,200} \([^()\s]{1,300}:\d+:\d+\)"),
    ("at ", r"\bat [\w$./<>]{1,300}\(\w{1,100}\.(?:java|kt|scala|groovy|clj):\d+\)"),
    (":line ", r" in [^\n]{1,300}\.(?:cs|vb|fs):line \d"),
    ("at System.", r"at System\.[\w.`]{1,200}\("),
    ("goroutine ", r"goroutine \d+ \["),
    (".go:", r"\.go:\d+ \+0x"),
    (".rb:", r"\.rb:\d+:in "),
    (".php", r"\.php(?:\(\d+\): | on line \d|:\d)"),
    ("panicked at ", ""),
    ("stack backtrace:", ""),
)
_COMMANDS: _Signs = (
    ("cmdline: ", ""),
    ("Command failed", r"Command failed(?: with exit code \d+)?: [a-z/.]\S* "),
    ("Command '", r"' (?:returned non-zero exit status|timed out after|died with)"),
    ("sh: ", r"\b(?:ba|z|da)?sh: (?:line \d+: |\d+: |-c: |\S{1,100}: command not found)"),
    ("exec: ", r'exec: "'),
    ("exit status ", r": exit status \d"),
)
_EXCEPTIONS: _Signs = (
    ("rrno", r"\[Errno -?\d+\]|\berrno[:=] ?-?\d"),
    ("[WinError ", ""),
    ("(os error ", ""),
    (
        "E",
        r"\bE(?:NOENT|ACCES|PERM|EXIST|ISDIR|NOTDIR|NOTEMPTY|MFILE|NOSPC|PIPE|BUSY|INVAL|ROFS|LOOP"
        r"|XDEV|BADF|AGAIN|PROTO|NAMETOOLONG|CONN[A-Z]{5,7}|TIMEDOUT|NOTFOUND|AI_AGAIN|ADDRINUSE"
        r"|HOSTUNREACH|NETUNREACH|NOBUFS|NOMEM)\b|\bERR_[A-Z_]{4}|\bSQLITE_[A-Z]{4}",
    ),
    # The class of an exception, unless it is one that exists to be shown.
    ("Error", r"\b(?!Tool|Mcp|MCP|User|Zod|\w{0,30}Validation)[A-Z]\w{1,40}Error(?:[:(]| \[|$)"),
    ("__", r"(?:define|no attribute|no) '?__[a-z]{2,20}__|__[a-z]{2,20}__\(\)"),
    ("(at ", r"\(at (?:line \d+, column \d+|end of document)\)"),
    ("Error", r"\b[a-z]\w{1,40}\.[A-Z]\w{1,60}Error\b|\d{3} (?:Client|Server) Error: "),
    ("Exception", r"[a-z]Exception(?:[:(]|$)|\.[A-Z]\w{1,60}Exception\b"),
    (".errors.", r"\w\.errors\.[A-Z]"),
    (" object ", r"'\w{1,60}' object (?:has no|is not|does not|cannot|can't)| object at 0x"),
    ("is not a function", r"[\w)] is not a function\b"),
    (" is not ", r"name '\w{1,80}' is not defined|(?:^|: )[\w$]{1,80} is not defined$"),
    (" is not ", r"[\w)] is not (?:iterable|a constructor|JSON serializable)|\" is not valid JSON"),
    ("Cannot ", r"Cannot (?:read|set|destructure) propert|Cannot convert undefined or null"),
    ("Cannot ", r"Cannot find (?:module|package) '|Cannot access '\w+' before|use 'in' operator"),
    ("index out of range", r"(?:list|tuple|string|assignment|error:) index out of range"),
    ("() ", r"\(\) (?:missing \d+ required|got an unexpected|got multiple|takes |argument )"),
    (": line ", r": line \d+ column \d+ \(char \d"),
    ("JSON", r"JSON at position \d|Unexpected end of JSON input"),
    ("dial ", r"\bdial (?:tcp|udp|unix)\b"),
    ("no such ", r"no such (?:table|column): |: no such (?:file or directory|host)"),
    ("open ", r"\bopen [/.]\S{1,300}: (?:permission denied|is a directory)"),
    ("does not exist", r'(?:relation|column) "[\w.]{1,100}" does not exist'),
    ("constraint", r"(?:UNIQUE|NULL|KEY|CHECK) constraint failed|violates [\w -]{1,20} constraint"),
    ("syntax", r'syntax error at or near "|near "[^"\n]{1,80}": syntax|error in your SQL syntax'),
    ("<class '", ""),
    ("NoneType", ""),
    ("()", r"\w\(\):? (?:[\w']{1,30} ){0,3}(?:arg|must|expected|requires|can't|cannot|called)"),
    (", not ", r", not ['\"]?(?:str|int|float|list|dict|tuple|bytes|bool|set)\b"),
    (" found", r"expected [\w -]{1,40}, (?:str|int|float|list|dict|tuple|bytes|bool) found"),
    (", got '", r"object, got '\w+'"),
    (" at position ", r"(?:subpattern|repeat|parenthesis|set|escape \S+|range \S+) at position"),
    (": line ", r": line \d+, column \d+$"),
    ('in "<', r'in "<[\w ]{1,20}>", line \d'),
    (". Received ", r'" (?:argument must be|is out of range)|The (?:first )?argument '),
    (" must be in ", r"\b(?:month|hour|minute|second) must be in \d+\.\.\d"),
    ("Invalid ", r"Invalid (?:count value: |string length|code point|typed array|language tag)"),
    ("rror: ", r"\b[a-z]{2,20}\.error: "),
    (": ", r"(?:^|: )(?:strconv\.\w+|json|yaml|sql|pq|tls|http2?|net/http|rpc error): [a-z]"),
)
_SQL = (
    r"\b(?:SELECT\s+(?:DISTINCT\s+)?(?:[\w.*\"`]{1,60}(?:\([^()]{0,80}\))?(?:\s+(?:AS|as)\s+\w+)?"
    r",?\s{1,40}){1,40}?FROM\s+[\w\"`{]|INSERT\s+INTO\s+\S{1,80}\s*(?:\(|VALUES)"
    r"|UPDATE\s+\S{1,80}\s+SET\s+\S{1,80}\s*=|DELETE\s+FROM\s+\S{1,80}\s+WHERE)"
)
_LOWER_CASE_SQL = r"\bselect (?:\* from \w|[\w., ]{1,200} from \w{1,60} where [\w.]{1,60} ?[=<>])"
_ADVICE = (
    "example|e.g|such as|like |try|use |run |instead|expected|must |should |only |form |format|"
    "usage|hint|suggest|allowed|supported|check "
)
_AFTER_A_FAILURE = (
    "failed|failed to run|unable to run|not run|n't run|error running|run query|sql|query was"
)


def find_leaks(text: str, written: bool = False) -> list[LeakKind]:
    """The gravest first. `written` text is an author's own, so it only resembles runtime text."""
    found: dict[LeakKind, bool] = {
        "secret": bool(secret_spans(text)),
        "stack trace": not written and _shows(text, _STACK_TRACES),
        "SQL": _shows_sql(text),
        "command line": not written and _shows(text, _COMMANDS),
        "exception": not written and _shows_exception(text),
    }
    return [kind for kind, shown in found.items() if shown]


def without_secrets(text: str) -> str:
    for start, end in sorted(secret_spans(text), reverse=True):
        text = f"{text[:start]}[secret]{text[end:]}"
    return text


def _shows(text: str, signs: _Signs) -> bool:
    return any(literal in text and re.search(pattern, text) for literal, pattern in signs)


def _shows_exception(text: str) -> bool:
    from skillguard.features.errors.wording.runtimes import is_runtime_text

    return _shows(text, _EXCEPTIONS) or is_runtime_text(text)


def _shows_sql(text: str) -> bool:
    if "[SQL: " in text:
        return True
    patterns = [_SQL] if any(word in text for word in ("FROM", "INTO", "UPDATE")) else []
    patterns += [_LOWER_CASE_SQL] if "select " in text else []
    for pattern in patterns:
        for match in re.finditer(pattern, text):
            before = " " + text[max(match.start() - 300, 0) : match.start()].lower()
            before = before.replace("```sql", "")  # A fence, not a label such as "SQL:".
            offered = any(
                f"{edge}{sign}" in before for sign in _ADVICE.split("|") for edge in " (\n"
            )
            if not offered or before.rstrip(" :`'\"\n").endswith(
                tuple(_AFTER_A_FAILURE.split("|"))
            ):
                return True
    return False
