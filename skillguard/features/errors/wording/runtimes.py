"""Knows a runtime's message that has lost its class name, its errno and its frames."""

import re

from skillguard.features.errors.wording.fingerprints import has_known_wording
from skillguard.features.errors.wording.tone import is_from_validator

# What interpreters and standard libraries say, once a handler has dropped the exception's name.
_RUNTIME_TEXTS = (
    "[object Object]|division by zero|modulo by zero|invalid literal for int()|unhashable type|"
    "could not convert string to float|unsupported operand type|can only concatenate|"
    "not supported between instances of|values to unpack|indices must be integers|codec can't |"
    "maximum recursion depth|Maximum call stack size|No module named|Invalid isoformat string|"
    "does not match format '|referenced before assignment|cannot access local variable|"
    "cannot unpack non-|has no len()|has no attribute '|math domain error|pop from empty|"
    "arg is an empty sequence|is not in list|x not in list|bytes-like object|changed size during|"
    "I/O operation on closed file|Invalid time value|Invalid array length|Assignment to constant|"
    "Converting circular structure|Invalid regular expression: /|URI malformed|socket hang up|"
    "Reduce of empty array|ConnectionPool(host=|Max retries exceeded with url|<urlopen error|"
    "CERTIFICATE_VERIFY_FAILED|nil pointer dereference|runtime error: |context deadline exceeded|"
    "cannot unmarshal |looking for beginning of value|interface conversion: |x509: |SQLSTATE|"
    "::unwrap()|Object reference not set|undefined method |Segmentation fault|to a BigInt|"
    "cannot be interpreted as an integer|unhandled errors in a TaskGroup|is not iterable|"
    "badly formed hexadecimal|Incorrect padding|Invalid base64-encoded string|non-hexadecimal|"
    "File is not a zip file|Not a gzipped file|while decompressing data|incorrect header check|"
    "unable to open database file|database is locked|file is not a database|bindings supplied|"
    "unpack requires a buffer|offset-naive|day is out of range for month|unconverted data remains|"
    "date value out of range|substring not found|empty separator|embedded null|Ran out of input|"
    "negative dimensions|could not be broadcast|out of bounds for axis|positional indexer|"
    "The truth value of a|not in index|No columns to parse|cannot convert float |too large to conv|"
    "not all arguments converted|not enough arguments for format|Unknown format code|bad operand|"
    "can't multiply sequence|can't be used in 'await'|Event loop is closed|no running event loop|"
    "cannot import name|cannot pickle|is not in the subpath of|does not appear to be an IPv|"
    "dictionary update sequence|is not callable|is not subscriptable|non-iterable instance|"
    "Invalid time zone specified|serialize a BigInt|Cannot mix BigInt|called on null|"
    "called on incompatible|Cannot assign to read only|Cannot add property|Cannot create property|"
    "Body is unusable|Failed to parse URL from|getaddrinfo |Name or service not known|"
    "Remote end closed connection|Connection reset by peer|All connection attempts failed|"
    "unable to verify the first certificate|self-signed certificate|assignment to entry in nil|"
    "slice bounds out of range|unexpected EOF|Cannot convert a Symbol|Cannot convert object to|"
    "are the same file|from an empty sequence|could not be cloned|Digest method not supported|"
    "math range error|Numerical result out of|Circular reference detected|no such group|"
    "unknown encoding: |invalid load key|on a closed database|unlocked lock|without an encoding|"
    "can only be started once|requires at least one data point|Sample larger than population|"
    "Can't instantiate abstract|contains no section headers|pop from an empty|Right-hand side of|"
    "cannot be invoked without|weak map key|The comparison function must|outside buffer bounds|"
    "unexpected end of file|Invalid initialization vector|Expected values to be strictly|"
    "encoded data was not valid|This operation was aborted|Unexpected end of input|Broken pipe|"
    "Bad file descriptor|Too many open files|No space left on device|other side closed|"
    "Premature close|write after end|after shutdown|not enough values|"
    "non-object|is not extensible|Received type |no such function: |"
    "Error binding parameter|values were supplied|one statement at a time|"
    "Server disconnected without|object does not support|Unexpected identifier|invalid syntax ("
)
# Terms of the language, not of any task. An author who writes for a caller has no use for them.
_JARGON = (
    "iterable|iterator|Iterator|coroutine|awaitable|tuple|deque|ndarray|dtype|ufunc|"
    "hashable|operand|metaclass|memoryview|bytearray|ArrayBuffer|DataView|TypedArray|"
    "typed array|Uint8Array|RegExp|BigInt|Symbol(|.prototype|constructor|<string>|<unknown>|"
    "<lambda>|<locals>|event loop|file descriptor|of undefined|of null|positional arg"
)
_SHAPES = (
    ("()", r"(?:^|: )'?[\w.]{1,80}\(\)"),
    (", '", r"(?:^|: )\(-?\d{1,5}, '"),
    (', "', r'(?:^|: )\(-?\d{1,5}, "'),
    ("error:", r"\berror:[\dA-F]{8}:"),
    (".", r"(?:^|: )[A-Z][a-z]{2,20}\.[a-z][A-Za-z]{2,30}(?::| called | requires )"),
    ("str", r"\b(?:to|not|got|type|concat|expected) '?str\b"),
    ("__", r"\b__[a-z]{2,20}__ method"),
    (" at 0x", r" at 0x[\da-f]{6,16}>"),
    (".", r"\b(?:datetime|decimal|pathlib|collections|numpy|pandas)\.[A-Za-z]{3}"),
    ("Path(", r"\b(?:Posix|Windows)Path\("),
    ("#<", r"#<[A-Z]\w{1,40}>"),
    ("Array", r"\b(?:Big)?(?:Uint|Int|Float)\d\d?Array\b"),
    ("array", r"\barray\b.{0,80}\b(?:shape|dimensional|axis|reduction)\b"),
    ("-like object", ""),
    ("index out of range", r"(?:^|: )index out of range$"),
    (" is undefined", r"(?:^|: )'\w{1,60}' is undefined$"),
    ("int", r"\b(?:to|not|got|type) '?int\b"),
)
_LONGEST = 200


def is_runtime_text(text: str) -> bool:
    known = any(phrase in text for phrase in _RUNTIME_TEXTS.split("|"))
    return known or _is_bare_key(text) or _speaks_as_runtime(text.strip())


def _is_bare_key(text: str) -> bool:
    """Python's KeyError is nothing but the key in quotes."""
    head, _, last = text.strip().rpartition(": ")
    failed = not head or head.lower().startswith(("error", "an error", "unexpected", "failed"))
    bare_key = last[:1] == last[-1:] == "'" and last[1:-1].replace("-", "_").isidentifier()
    if bare_key and failed and ": " not in head.removeprefix("Error: "):
        return not any(word in head.lower() for word in ("found", "invalid", "unknown", "find"))
    return False


def _speaks_as_runtime(text: str) -> bool:
    """One terse statement in the language's own terms, with no second sentence of advice."""
    if len(text) > _LONGEST or ". " in text or "not found" in text or is_from_validator(text):
        return False
    return (
        any(term in text for term in _JARGON.split("|"))
        or any(literal in text and re.search(shape, text) for literal, shape in _SHAPES)
        or has_known_wording(text)
    )
