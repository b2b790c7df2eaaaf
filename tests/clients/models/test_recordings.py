import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillguard.clients.models.calls import Calls, Limits
from skillguard.clients.models.chat import (
    CallFailed,
    ChatRequest,
    NotRecorded,
    Reply,
    ToolSpec,
    prompt,
)
from skillguard.clients.models.models import Models
from skillguard.clients.models.recording import Entry, entry_from, request_key, row_from
from skillguard.core.document import Document
from skillguard.core.problems import BadFile, CannotRun
from skillguard.files.fields import Stored
from skillguard.files.revision import Revision
from skillguard.files.worktree import WorkTree
from tests.model_support import ScriptedProvider, calls, embedding_of
from tests.support import PROJECT

PATH = "evals/recordings/answers.jsonl"
QUESTIONS = [ChatRequest(prompt(f"question {number}")) for number in range(12)]


def echo(request):
    return request.messages[-1].content.upper()


def ask(repo, models, requests=QUESTIONS, **options):
    with models.open(WorkTree(repo.path), PATH, **options) as askers:
        return [[reply.text for reply in asker.ask_all(requests)] for asker in askers]


def recording(script=echo, **limits):
    return Models([ScriptedProvider(script)], Limits(first_wait_seconds=0, **limits))


def test_a_replay_gives_the_recorded_answers_with_no_network(repo, monkeypatch):
    live = ask(repo, recording())
    monkeypatch.setattr(socket, "socket", None)
    assert ask(repo, Models()) == live == [[f"QUESTION {number}" for number in range(12)]]
    with pytest.raises(NotRecorded):
        ask(repo, Models(), [ChatRequest(prompt("a new question"))])


def test_every_part_of_a_request_but_its_label_is_in_the_key():
    request = QUESTIONS[0]
    others = [
        QUESTIONS[1],
        request._replace(run=2),
        request._replace(parameters={"temperature": 0}),
        request._replace(tools=(ToolSpec("t", "", {}),)),
    ]
    keys = {request_key("m", one) for one in (request, *others)} | {request_key("n", request)}
    assert len(keys) == 6
    assert request_key("m", request._replace(about={"a": 1})) == request_key("m", request)


def test_the_file_does_not_depend_on_the_order_of_answers(repo):
    ask(repo, recording(concurrency=8))
    first = repo.read(PATH)
    (repo.path / PATH).unlink()
    ask(repo, recording(concurrency=1), QUESTIONS[::-1])
    assert repo.read(PATH) == first
    assert json.loads(first.split("\n")[1])["scripted"] is True


def test_several_models_share_a_file_and_each_is_replayed(repo):
    judges = [ScriptedProvider("yes", "b"), ScriptedProvider("no", "a")]
    ask(repo, Models(judges), QUESTIONS[:1])
    assert ask(repo, Models(), QUESTIONS[:1]) == [["no"], ["yes"]]
    assert ask(repo, Models(only=["b"]), QUESTIONS[:1]) == [["yes"]]


def test_a_base_revision_is_replayed_even_while_recording(repo):
    ask(repo, recording(), QUESTIONS[:1])
    repo.commit()
    models = recording()
    with models.open(Revision(str(repo.path), "HEAD"), PATH) as (asker,):
        assert asker.ask(QUESTIONS[0]).text == "QUESTION 0"
        with pytest.raises(NotRecorded):
            asker.ask(QUESTIONS[1])
    assert models.providers[0].requests == []


def test_a_dry_run_counts_what_is_missing_and_touches_nothing(repo):
    ask(repo, recording(), QUESTIONS[:5])
    before, models = repo.read(PATH), recording(dry_run=True)
    with pytest.raises(NotRecorded):
        ask(repo, models, QUESTIONS * 2, prune=True)
    assert (models.calls.planned, models.providers[0].requests, repo.read(PATH)) == (7, [], before)


def test_the_budget_stops_a_run_that_can_then_be_resumed(repo):
    with pytest.raises(CannotRun, match="--max-calls 5"):
        ask(repo, recording(max_calls=5), prune=True)
    rest = recording()
    ask(repo, rest)
    assert rest.calls.answered == 7


def test_pruning_waits_for_a_run_that_ends_well(repo):
    ask(repo, recording())
    with pytest.raises(CallFailed):
        ask(repo, recording(CallFailed("down", "Wait.")), [ChatRequest(prompt("x"))], prune=True)
    assert repo.read(PATH).count("\n") == 13
    ask(repo, recording(), QUESTIONS[:2], prune=True)
    assert repo.read(PATH).count("\n") == 3


def test_nested_work_stays_within_the_concurrency():
    together, running, peaks = threading.Barrier(3, timeout=30), [], []

    def answer(request):
        running.append(request)
        peaks.append(len(running))
        together.wait()
        running.remove(request)
        return "ok"

    models = recording(answer, concurrency=3)
    (asker,) = models.unsaved()
    models.map(asker.ask_all, [QUESTIONS[:3], QUESTIONS[3:6], QUESTIONS[6:9]])
    assert max(peaks) == 3


def test_a_retry_waits_as_long_as_the_server_asks():
    times = []

    def attempt():
        times.append(time.monotonic())
        if len(times) == 1:
            raise CallFailed("busy", "Wait.", transient=True, retry_after=0.2)

    Calls(Limits(first_wait_seconds=0)).make(attempt)
    assert times[1] - times[0] >= 0.19


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize(("name", "kept"), [("SIGKILL", 4), ("SIGINT", 5)])
def test_an_interrupt_loses_no_answer(repo, name, kept):
    program = f"""
import os, signal, time
from tests.clients.models.test_recordings import *
signal.signal(signal.SIGINT, signal.default_int_handler)
def interrupt(request):
    os.kill(os.getpid(), signal.{name})
    models.calls._stop.wait(30)
    return "paid for"
models = recording([echo] * 4 + [interrupt], concurrency=1)
with models.open(WorkTree({str(repo.path)!r}), PATH) as (asker,):
    asker.ask_all(QUESTIONS)
"""
    ended = subprocess.run([sys.executable, "-c", program], cwd=PROJECT, capture_output=True)
    assert ended.returncode == -getattr(signal, name)
    rest = recording()
    ask(repo, rest)
    assert rest.calls.answered == 12 - kept


def test_a_line_cut_off_by_a_crash_is_asked_again(repo):
    ask(repo, recording())
    whole = repo.read(PATH)
    repo.write(PATH, whole[:-9])
    rest = recording()
    ask(repo, rest)
    assert (rest.calls.answered, repo.read(PATH)) == (1, whole)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text + "\n" + text,
    ],
)
def test_a_resaved_or_concatenated_file_replays(repo, resave):
    live = ask(repo, recording())
    repo.write(PATH, resave(repo.read(PATH)))
    assert ask(repo, Models()) == live


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ('"version": 1', '"version": 2', "Upgrade"),
        ('"recording"', '"triggers"', "header"),
        ('\n{"model"', '\n<<<<<<< HEAD\n{"model"', "merge conflict"),
        ('"run": 1', '"run": "one"', "`run` must be a whole number"),
        ('"text"', '"txet"', "`text` is missing"),
    ],
)
def test_a_broken_file_is_explained_and_left_alone(repo, old, new, says):
    ask(repo, recording())
    broken = repo.read(PATH).replace(old, new, 1)
    repo.write(PATH, broken)
    with pytest.raises(BadFile, match=says):
        ask(repo, recording())
    assert repo.read(PATH) == broken


def test_credentials_in_a_reply_are_not_stored(repo):
    token = "ghp_" + "q7Lm2Zr9Xv4Bn8Kt1Wc5Yh3Jd6Fs0Pg7Ua2E"
    ask(repo, recording(calls("login", f"using {token}", keys=[token])), QUESTIONS[:1])
    assert token not in repo.read(PATH)
    assert repo.read(PATH).count("[redacted]") == 2


def test_embeddings_are_batched_and_replayed(repo):
    texts, models = [f"text {number}" for number in range(70)], recording()
    with models.open(WorkTree(repo.path), PATH) as (asker,):
        asker.embed(texts)
    with Models().open(WorkTree(repo.path), PATH) as (asker,):
        assert asker.can_embed
        assert asker.embed(texts[::-1]) == [embedding_of(text) for text in texts[::-1]]
    assert models.calls.answered == 2


@given(st.text(), st.dictionaries(st.text(), st.integers() | st.text()), st.booleans())
def test_any_reply_survives_its_row(text, arguments, with_call):
    reply = calls("tool", text, **arguments) if with_call else Reply(text, finish="length")
    entry = Entry("m", 2, {"of": text}, reply)
    row = json.loads(json.dumps(row_from("key", entry)))
    assert entry_from(Stored.root(Document(PATH, row, {}))) == ("key", entry)


def test_recordings_match_their_schema(repo):
    schema = json.loads((PROJECT / "docs/schemas/recording.schema.json").read_text())
    with recording(calls("find", q=1)).open(WorkTree(repo.path), PATH) as (asker,):
        asker.ask(QUESTIONS[0]._replace(about={"scenario": "a"}))
        asker.embed(["a"])
    for row in map(json.loads, repo.read(PATH).splitlines()):
        jsonschema.validate(row, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(row | {"run": 0}, schema)


def test_an_interrupt_as_a_worker_starts_still_waits_for_its_call(monkeypatch):
    calls, under_way, finished = Calls(Limits(concurrency=1)), threading.Event(), []
    start = threading.Thread.start

    def interrupted_start(thread):
        start(thread)
        under_way.wait(30)
        raise KeyboardInterrupt

    def work(item):
        under_way.set()
        calls._stop.wait(30)
        time.sleep(0.05)
        finished.append(item)

    monkeypatch.setattr(threading.Thread, "start", interrupted_start)
    with pytest.raises(KeyboardInterrupt):
        calls.map(work, ["paid for", "not begun"])
    assert finished == ["paid for"]
