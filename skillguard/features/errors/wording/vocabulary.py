"""The wording of errors. Phrases are matched as whole words, with no pattern to compile."""


class Phrases:
    """Comma-separated lower-case phrases. A final `*` allows any ending."""

    def __init__(self, listing: str) -> None:
        spaced = " ".join(listing.split()).replace(", ", " , ")
        self._needles = f" {spaced} ".replace("* ", "").split(",")

    def within(self, spaced: str) -> bool:
        """`spaced` is lower-case words with a space before and after each."""
        return any(map(spaced.__contains__, self._needles))


def _words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


KINDS = Phrases(
    """not, no, none, never, nothing, neither, invalid, unknown, unsupported, unrecogni*, illegal,
    malformed, incorrect, wrong, bad, missing, require*, must, only, denied, forbidden, unauthori*,
    unauthenticated, permission*, prohibited, disallowed, blocked, refus*, declined, unhandled,
    rejected, restricted,
    timeout, timed out, deadline, expired, conflict*, already, duplicate*, exists, locked, busy,
    unavailable, unreachable, disabled, offline, disconnected, closed, empty, incomplete, corrupt*,
    exceed*, too, out of, outside, limit*, quota, throttl*, insufficient, mismatch*, expect*,
    unexpected token, unexpected end, unexpected keyword, validation, ambiguous, multiple, stale,
    changed, mutually exclusive, deprecated, cancelled, canceled, aborted, violat*, unterminated,
    syntax, parse*, decod*, needs, should, instead, unresolved, incompatible, in use, exhausted,
    authentication, overloaded, read only, lost, reset, at least, at most, either, exited, crashed,
    terminated, unprocessable, constraint, gone, unparse*, usage, undefined"""
)
# These hold a word of KINDS, yet say only that something went wrong.
EMPTY_FAILURES = (
    "could not",
    "was not able",
    "not able",
    "not created",
    "not successful",
    "not succeed",
    "did not work",
    "not working",
    "unknown error",
    "unknown reason",
    "went wrong",
)
FAILED_KINDS = Phrases(
    """could not find, could not locate, could not connect, could not reach, could not resolve,
    to find, to locate, to connect, to reach, to resolve, to authenticate, connection failed,
    connection error, network error, cannot"""
)
REASONS = Phrases(
    """must, because, since, due to, expect*, should be, should have, should not, needs to be,
    at least, at most, only, exceed*, too long, too short, too large, too big, too small, too many,
    too few, greater than, less than, more than, larger than, longer than, out of range,
    out of bounds, outside, between, maximum, minimum, max, limit of, limited to, but, got, received
    type, instead of, requires, required when, required for, required if, required to, required
    unless, required with, mutually exclusive, together, combined, both, either, cannot be, cannot
    contain, cannot start, cannot have, cannot use, cannot specify, cannot exceed, may not,
    does not support, do not support, does not accept, does not allow, not supported for,
    not supported in, not supported on, not supported with, not supported by, not allowed in,
    not allowed for, not allowed on, not available for, not available in, not available on,
    does not match, did not match, do not match, does not contain, did not contain, does not have,
    does not point, is not a, is not an, not a directory, is a directory, on a directory, has no,
    have no, contains, is empty, empty response, is still, is currently, currently, has expired,
    expired at, expired on, changed, no longer has, exact match, may have, might, not enabled,
    is disabled, multiple, not allowed when, is not in, not assigned, have expired,
     is already, in use, violates, no such table, no such column, is locked,
    unexpected token, missing in, missing from, response missing, before, require,
    is prohibited, only supported"""
)
ACCEPTED = Phrases(
    """one of these, must be one of, expected one of, is not one of, should be one of, be one of,
    choose from, valid values, valid options, allowed values, accepted values, possible values,
    supported values, options are, values are, are supported, e g, for example, such as, example,
    in format, in the format, of the form, in the form, format should be, format must be,
    expected format, did you mean, try again, retry, can try, you can, you may, you need to,
    you must, you should, usage, by using, by running, by calling"""
)
LIST_HEADS = _words(
    "valid available supported allowed accepted known possible existing permitted common"
)
ACTIONS = _words(
    """add adjust ask authenticate authorize break call cancel change check choose close configure
    confirm connect consider contact convert correct create decrease delete disable double edit
    enable ensure enter export fix follow give grant include increase inform inspect install launch
    list log login look lower make move narrow navigate offer omit open pass pick please provide
    quote re reauthenticate reconnect reduce refer refine refresh reload remove rename replace
    request rerun resend restart retry review run search see select send set shorten sign simplify
    specify split start stop supply switch take tell try update upgrade use verify visit wait"""
)
# After one of these, a word of ACTIONS is a noun: "Search failed", "Start row must be ...".
PREDICATES = _words(
    "is are was were has have must cannot failed not timed exceeds error does did skipped"
)
ADVICE_LEADS = _words("then or and first instead either just otherwise so hint tip suggestion fix")
FAULTS = _words("invalid unknown unsupported unrecognized unrecognised illegal wrong bad malformed")
ARGUMENTS = _words(
    """parameter parameters param params argument arguments field fields option options property
    flag key column variable"""
)
# Words that point at nothing the caller sent.
UNSPECIFIC = _words(
    """a an the this that it its you your there one all any some no of or and is are be to for in
    input inputs argument arguments parameter parameters param params request response result data
    value values type format error errors tool operation server client connection session state
    configuration config credentials authentication token json required valid call action user
    access permission permissions at least either both not none unknown invalid please
    cached stored internal upstream"""
)
UPSTREAM = Phrases("response, returned, api error, status code, not connected, http 4*, http 5*")
SURROUNDINGS = Phrases(
    """credentials, auth, not running, not installed, limit exceeded, rate limit, timed out, quota,
    not initialized, not authenticated, not configured, binary, disabled, not enabled,
    authentication is required, package is required, unavailable"""
)
POINTERS = Phrases(
    "found for, specified, the provided, the given, the requested, is outside,"
    " id is, uid is, id does, id has"
)
IN_USE = Phrases("for selected, for current, for the selected, for the current, for this")
SHORT_WORDS = _words("is to on by id db no in as at up of pr ip ui os vm")
BEFORE_A_COUNT = _words("after within than of status code least most and max exceed http are")
BEFORE_AN_ID = _words("id index row page version number")
STATES = (" exceeds ", " contains ", " is empty ", " is too ")
# What follows the name of an argument that broke a rule.
DEMANDS = (
    " must ",
    " is required ",
    " are required ",
    " should be ",
    " cannot be ",
    " exceeds ",
    " not provided ",
    " is not allowed ",
    " is not supported ",
    " is prohibited ",
    " could not be parsed ",
    " is too ",
    " is empty ",
    " cannot exceed ",
    " cannot contain ",
    " contains ",
    " not set ",
    " out of ",
)
