import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillguard.features.errors.model import ELEMENTS
from skillguard.features.errors.wording.assess import assess
from skillguard.features.errors.wording.leaks import without_secrets
from skillguard.features.errors.wording.tone import announces_error, is_error_body

TOKEN = "ghp_" + "Qm7Lp2Zr9Tb4" * 3


def parts(text, **known):
    result = assess(text, **known)
    return "".join(name[0] for name in ELEMENTS if getattr(result, name))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Export failed.", ""),
        ("Error executing tool book_room", ""),
        ("Could not save the draft", ""),
        ("Rate limit exceeded", "pd"),
        ("ROOM_NOT_FOUND", "p"),
        ("Room 'B12' not found", "pi"),
        ("Missing required argument: room_id", "pi"),
        ("guests must be positive", "pid"),
        ("Unknown floor: roof. Valid floors: 1, 2, 3", "pir"),
        ("Not connected. Call connect first.", "pr"),
        ("The booking service is unavailable, please try again in a minute", "pr"),
        ("Invalid check_in '3 May': it must be a date. Send it as YYYY-MM-DD.", "pidr"),
        ("Failed to load https://example.com/try/use", "i"),
        ("Start date must be in the future", "pid"),
    ],
)
def test_the_four_elements(text, expected):
    assert parts(text) == expected
    assert not assess(text).leaks


def test_a_known_argument_counts_as_the_input():
    assert parts("No room is called lobby") == "p"
    assert parts("No room is called lobby", sent=["room", "lobby"]) == "pi"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ('Traceback (most recent call last):\n  File "a.py", line 1\nKeyError: 1', "stack trace"),
        ("Error: no\n    at book (/app/rooms.js:10:4)", "stack trace"),
        (json.dumps({"stack": "Error: no\n    at /app/rooms.js:10:4"}), "stack trace"),
        ("boom\n\tat com.hotel.Rooms.book(Rooms.java:42)", "stack trace"),
        ("panic: no\n\ngoroutine 1 [running]:", "stack trace"),
        ("Query failed: SELECT id, name FROM rooms WHERE id = 4", "SQL"),
        (f"Rejected {TOKEN}", "secret"),
        ("Cannot reach postgres://app:k8Zq31x@db/rooms", "secret"),
        ("Command '['convert', 'a.png']' returned non-zero exit status 1.", "command line"),
        ("Error: [Errno 13] Permission denied: 'rooms.db'", "exception"),
        ("Booking failed: 'int' object is not iterable", "exception"),
        ("Error executing tool book: 'room'", "exception"),
        ("\x1b[31mLookupError\x1b[0m: room", "exception"),
        ("connect ECONNREFUSED 127.0.0.1:5432", "exception"),
    ],
)
def test_leaks(text, kind):
    assert assess(text).leaks[0] == kind


@pytest.mark.parametrize(
    "text",
    [
        "Only reads are allowed. For example: SELECT name FROM rooms",
        "The query must have the form SELECT name FROM rooms",
        '{"error": "No such view", "suggestion": "SELECT name FROM views"}',
        "Select a room from the list, or update the booking and set a date",
        "Set DATABASE_URL to postgres://user:password@host/db",
        "Error: Unknown room: 'lobby'",
        "The room is free again at 10:30:00",
        "1 validation error for bookArguments\nroom\n  Field required [type=missing]",
        "File not found: /home/me/notes.py",
    ],
)
def test_what_only_resembles_a_leak(text):
    assert not assess(text).leaks


def test_the_callers_own_sql_is_no_leak():
    query = "SELECT name FROM rooms"
    assert assess(f"Denied: {query}").leaks
    assert not assess(f"Denied: {query}", sent=[query]).leaks


def test_frames_earn_no_elements():
    trace = 'Traceback (most recent call last):\n  File "/a/b.py", line 1\n    use(not_found)\n'
    assert parts(trace + "AttributeError: 'NoneType' object has no attribute 'id'") == ""


def test_problem_details():
    body = {"type": "about:blank", "title": "Internal Server Error", "status": 500}
    assert parts(json.dumps({**body, "instance": "/errors/81"})) == ""
    body = {"type": "https://example.com/problems/room-not-found", "status": 404}
    assert parts(json.dumps(body)) == "p"
    body |= {"title": "No such room", "detail": "The east wing closed for repairs in March"}
    assert parts(json.dumps(body)) == "pd"
    body |= {"errors": [{"pointer": "#/room"}], "suggestion": "list_rooms"}
    assert parts(json.dumps(body)) == "pidr"


def test_errors_are_told_from_results_that_mention_them():
    assert announces_error("Error fetching rooms: timeout")
    assert not announces_error("Error handling is covered in chapter 4")
    assert is_error_body({"error": "no such room"})
    assert not is_error_body({"error": None, "rooms": []})
    assert not is_error_body({"job_id": 4, "error": "out of memory"})


@given(st.text(st.sampled_from(list("ab :.'\"{}[]\n,-_/é")) | st.characters()))
def test_any_text_is_judged_and_a_secret_in_it_is_removed(text):
    assert assess(f"{text} {TOKEN} {text}").leaks[0] == "secret"
    assert TOKEN not in without_secrets(f"{text} {TOKEN} {text}")
    assert assess(text) == assess(text + " ")


@pytest.mark.parametrize(
    "code",
    [
        "import heapq; heapq.heappop([])",
        "import shlex; shlex.split('\"a')",
        "import hashlib; hashlib.new('zzz')",
        "import json; json.dumps(float('nan'), allow_nan=False)",
        "import re; re.compile('(?<=a+)b')",
        "[1][::0]",
        "b'a' + 'b'",
        "{}.popitem()",
        "2.0**10000",
    ],
)
def test_a_real_exception_is_known_without_its_class_name(code):
    try:
        exec(code, {})
    except Exception as error:
        text = str(error)
    assert assess(text).leaks == assess(f"Search failed: {text}").leaks == ("exception",)


@pytest.mark.parametrize(
    "text",
    [
        "max_files must be greater than zero",
        "limit must be non-negative",
        "Room 12 doesn't exist",
        "Invalid timezone: 'No time zone found with key Mars/Olympus'",
        "point must be a tuple of two numbers. Send [x, y].",
        "Constructor not found in Booking.java",
    ],
)
def test_an_authors_own_words_are_not_taken_for_a_runtimes(text):
    assert assess(text).leaks == ()


@pytest.mark.parametrize(
    ("text", "names_input"),
    [
        ("access_denied", False),
        ("Invalid arguments for book_room", False),
        ("eBay is not reachable", False),
        ("pandoc is required for export. Install it first.", False),
        ("the downloaded floor plan exceeds the size limit", False),
        ("No guest at index 7", True),
        ("Unknown extras: cot, breakfast, parking", True),
        ("toDate is in the past", True),
    ],
)
def test_what_counts_as_naming_the_input(text, names_input):
    assert assess(text).input == names_input


def test_sql_that_could_not_be_run_is_a_leak_and_no_advice():
    assert assess("could not run DELETE FROM rooms WHERE id = 4").leaks == ("SQL",)
    assert not assess("Query failed: SELECT id FROM rooms WHERE n = 4").recovery
