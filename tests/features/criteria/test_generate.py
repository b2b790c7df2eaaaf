import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillguard.clients.models.calls import Limits
from skillguard.clients.models.chat import Reply
from skillguard.clients.models.models import Models
from skillguard.engine.opening import open_workspace
from skillguard.features.criteria.merging import Update, merge, new_file
from skillguard.features.criteria.read.prose import read_prose
from skillguard.features.criteria.reply import read_reply
from skillguard.features.criteria.run.generation import Options, generate
from skillguard.features.criteria.run.jobs import plan
from skillguard.features.criteria.scoring import finish
from skillguard.features.criteria.selection import Selection, search
from skillguard.features.criteria.settings import CriteriaSettings
from skillguard.features.criteria.tagging import Vocabulary
from skillguard.workspace.request import Request
from tests.criteria_support import LOCKOUT, PRD, SAVED, answer, saved, scenario, snapshot
from tests.model_support import ModelServer, ScriptedProvider
from tests.support import findings_of

GOOD = json.dumps(answer())
GENERATE = ("criteria", "generate", "prd.md")


@pytest.fixture(autouse=True)
def _document(repo):
    repo.write("prd.md", PRD)


def ask(repo, script, *flags):
    with ModelServer(script) as server:
        result = repo.run(*GENERATE, "--requirement", "FR-1", *server.flags(), *flags)
    assert result.status == 0, result.stderr
    return server.requests


def test_with_no_model_there_are_only_drafts_and_a_second_run_changes_no_byte(repo):
    repo.run(*GENERATE)
    assert {(one.source.id, one.status) for one in saved(repo)} == {
        ("FR-1", "draft"),
        ("FR-2", "draft"),
    }
    before = snapshot(repo)
    assert repo.report(*GENERATE)["criteria_generated"][0]["skipped"] == 2
    assert repo.report(*GENERATE, "--regenerate")["criteria_generated"][0]["draft"] == 3
    assert snapshot(repo) == before


def test_a_good_reply_is_tagged_scored_approved_and_replayed_offline(repo):
    (request,) = ask(repo, [GOOD])
    assert LOCKOUT in request.messages[0].content
    first, second = saved(repo)
    assert (first.status, second.status, second.negative) == ("approved", "approved", True)
    assert first.tags == ("standard-user", "auth", "security")
    assert tuple(first.confidence) == (0.97, 0.9, 1, 1, 1, 1)
    before = snapshot(repo)
    assert ask(repo, [GOOD]) == []
    (repo.path / SAVED).unlink()
    repo.run(*GENERATE, "--requirement", "FR-1")
    assert snapshot(repo) == before
    assert len(ask(repo, [answer(confidence=0.5)], "--again")) == 1
    assert saved(repo)[0].confidence.model == 0.5


@pytest.mark.parametrize(
    "broken",
    [
        f"Here you go:\n```json\n{GOOD}\n```\nEnjoy!",
        GOOD.replace('"e2e"}', '"e2e",}').replace("}],", "},],"),
        GOOD.replace('\\"wrong\\"', '"wrong" again'),
    ],
    ids=["fence", "trailing commas", "unescaped quotes"],
)
def test_common_faults_are_repaired_without_asking_again(repo, broken):
    assert len(ask(repo, [broken])) == 1
    assert [one.status for one in saved(repo)] == ["approved"] * 2
    assert '"wrong"' in saved(repo)[0].when[0].text


@pytest.mark.parametrize(
    ("bad", "fault"),
    [
        ("I cannot help with that.", "no JSON object"),
        ("", "no JSON object"),
        (Reply(GOOD[:300], finish="length"), "cut off"),
        (GOOD[:-20], "cut off"),
        (answer(scenarios=[]), "`scenarios` must be a list"),
        (answer("a string"), "`scenarios[0]` must be an object"),
        (answer(scenario(then=" ")), "`scenarios[0].then`"),
        (answer(scenario(priority="high")), "P0, P1, P2, P3"),
        (answer(scenario(testType="unit")), "testType"),
        (answer(confidence=90), "from 0 to 1"),
        (answer(unknowns=[{}]), "`unknowns` must be a list of strings"),
    ],
)
def test_an_unusable_reply_is_asked_for_again_with_its_fault_named(repo, bad, fault):
    _, second = ask(repo, [bad, GOOD])
    assert fault in second.messages[-1].content
    assert len(saved(repo)) == 2


def test_after_two_retries_the_requirement_is_manual_and_the_run_goes_on(repo):
    with ModelServer(["no", "no", "no", GOOD]) as server:
        arguments = (*GENERATE, *server.flags(), "--concurrency", "1")
        assert repo.run(*arguments).status == 0
        before = snapshot(repo)
        repo.run(*arguments)
    assert (len(server.requests), snapshot(repo)) == (4, before)
    flag, *others = saved(repo)
    assert (flag.is_flag, flag.source.id) == (True, "FR-1")
    assert "3 tries" in flag.suggestions[0]
    # The answer was about signing in, and FR-2 is about exporting.
    assert [(one.source.id, one.status) for one in others] == [("FR-2", "manual")] * 2


@pytest.mark.parametrize(
    ("reply", "status", "suggestion"),
    [
        (answer(confidence=0.2), "draft", "Check it against the requirement"),
        (answer(scenario()), "draft", "Add a negative"),
        (answer(scenario(then="it works", negative=True)), "draft", "can be observed"),
        (answer(scenario(then="it works"), confidence=0), "manual", "can be observed"),
    ],
)
def test_a_weak_answer_is_not_approved(repo, reply, status, suggestion):
    ask(repo, [reply])
    assert saved(repo)[0].status == status
    assert suggestion in " ".join(saved(repo)[0].suggestions)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("status: draft", "status: rejected"),
        ("    status: draft", "    status: draft  # ask legal"),
        ("    status: draft", "    notes: ask legal\n    status: draft"),
        ("criteria:\n", "criteria:\n  # ask legal\n"),
        ("then: the system must lock the account", "then: it is locked for 15 minutes"),
    ],
)
def test_edits_and_comments_survive_regeneration(repo, old, new):
    repo.run(*GENERATE)
    theirs, replaced, _ = (one.id for one in saved(repo))
    edited = repo.read(SAVED).replace(old, new, 1)
    repo.write(SAVED, (edited + "# The end.\n").replace("\n", "\r\n").encode("utf-8-sig"))
    ask(repo, [GOOD], "--regenerate")
    after = (repo.path / SAVED).read_bytes()
    kept = edited.partition(f"  - id: {replaced}")[0]
    assert after.startswith(kept.replace("\n", "\r\n").encode("utf-8-sig"))
    assert after.endswith(b"# The end.\r\n")
    assert (after.count(theirs.encode()), after.count(replaced.encode())) == (1, 0)
    assert after.count(b"status: approved") == 2


def test_a_failed_regeneration_keeps_what_was_there(repo):
    repo.run(*GENERATE)
    before = repo.read(SAVED)
    ask(repo, ["no"], "--regenerate")
    assert repo.read(SAVED) == before


def test_an_interrupt_keeps_the_requirements_that_were_finished(repo):
    def script(request):
        return GOOD if request.about["requirement"] == "FR-1" else KeyboardInterrupt()

    workspace = open_workspace(Request([str(repo.path)], command="criteria"))
    (job,), _ = plan(workspace, Selection())
    with pytest.raises(KeyboardInterrupt):
        generate(
            workspace, job, Models([ScriptedProvider(script)], Limits(concurrency=1)), Options()
        )
    assert [one.source.id for one in saved(repo)] == ["FR-1", "FR-1"]


@pytest.mark.parametrize(
    "text",
    [
        "mine: 1\n",
        "skillguard_criteria: 1\nsource: prd.md\ncriteria: [{id: A}]\n",
        "skillguard_criteria: [",
    ],
)
def test_a_file_that_cannot_be_added_to_is_left_alone(repo, text):
    repo.write(SAVED, text)
    assert [one["path"] for one in findings_of(repo.report(*GENERATE), "file-invalid")] == [SAVED]
    assert repo.read(SAVED) == text


@pytest.mark.parametrize(
    "flags", [("--tag", "export"), ("--persona", "admin"), ("--search", "exporting members")]
)
def test_scope(repo, flags):
    repo.run(*GENERATE, *flags)
    assert {one.source.id for one in saved(repo)} == {"FR-2"}


def test_a_filter_that_matches_nothing_and_a_dry_run_write_nothing(repo):
    before = snapshot(repo)
    assert "no requirement matches" in repo.run(*GENERATE, "--type", "api_spec").stderr
    assert "3 draft" in repo.run(*GENERATE, "--dry-run").stdout
    assert ask(repo, [GOOD], "--dry-run") == []
    assert snapshot(repo) == before


def test_embeddings_find_what_shares_no_stem_with_the_query(repo):
    assert search("lockout", ["bar entry", "export"], [0.9, 0.1]) == [0, 1]
    flags = (*GENERATE, "--search", "be able as of", "--top", "1")
    repo.write("prd.md", PRD.replace("must be able to", "can be"))
    assert repo.run(*flags).status == 2
    with ModelServer([GOOD]) as server:
        url = server.flags()[server.flags().index("--base-url") + 1]
        repo.run(*flags, "--embedding-model", "scripted", "--base-url", url)
    assert {one.source.id for one in saved(repo)} == {"FR-2"}


def test_a_prompt_of_your_own_can_extend_the_bundled_one(repo):
    repo.write("mine.j2", '{% extends "prompts/criteria.j2" %}{% block task %}Hi.{% endblock %}')
    (request,) = ask(repo, [GOOD], "--prompt", "mine.j2")
    assert request.messages[0].content.startswith("Hi.")
    assert LOCKOUT in request.messages[0].content


@settings(max_examples=60)
@given(st.text(min_size=1, max_size=12).filter(str.split) | st.sampled_from(["12e4", "08", "no"]))
def test_any_text_from_a_model_is_saved_whole_and_stays_unedited(text):
    (requirement,) = read_prose(LOCKOUT, "prd.md")
    reply = Reply(json.dumps(answer(scenario(title=text, then=text), unknowns=[text])))
    options = CriteriaSettings()
    criteria = finish(requirement, read_reply(reply, "m"), Vocabulary(options), options)
    first = merge(new_file("prd.md"), SAVED, [Update([], criteria)])
    assert merge(first.text, SAVED, [Update([criteria[0].id], criteria)]) == (first.text, 0)


def test_runs_is_refused_rather_than_ignored(repo):
    result = repo.run(*GENERATE, "--runs", "3")
    assert result.status == 2
    assert "--again" in result.stderr


def test_structure_never_replaces_a_models_current_criteria(repo):
    ask(repo, GOOD)
    before = repo.read(SAVED)
    (repo.path / "recordings/prd.criteria.jsonl").unlink()
    result = repo.run(*GENERATE, "--requirement", "FR-1", "--regenerate")
    assert repo.read(SAVED) == before
    assert "1 skipped" in result.stdout


def test_a_happy_path_that_sounds_like_a_refusal_stays_one(repo):
    ask(repo, GOOD)
    (document,) = repo.report("criteria", "trace")["criteria"]
    assert [one["negative"] for one in document["requirements"][0]["criteria"]] == [False, True]


def test_marking_a_draft_as_not_negative_is_an_edit_that_survives(repo):
    repo.run(*GENERATE)
    repo.write(SAVED, edited := repo.read(SAVED).replace("negative: true", "negative: false", 1))
    repo.run(*GENERATE, "--regenerate")
    assert repo.read(SAVED) == edited


def test_a_failed_requirement_is_tagged_and_says_how_to_ask_afresh(repo):
    ask(repo, "no")
    (flag,) = saved(repo)
    assert {"standard-user", "auth"} <= set(flag.tags)
    assert "--again --requirement FR-1" in flag.suggestions[0]


@pytest.mark.parametrize("action", [["generate"], ["trace"], ["export", "--drafts"]])
def test_a_deleted_source_is_explained_by_every_action(repo, action):
    repo.run(*GENERATE)
    (repo.path / "prd.md").unlink()
    result = repo.run("criteria", *action)
    assert result.status != 0
    assert "its criteria are orphans" in result.stdout + result.stderr


def test_a_prohibition_keeps_its_limit(repo):
    head = "---\nname: bill\ndescription: Drafts invoices. Use when billing.\n---\n"
    repo.write("bill/SKILL.md", head + "- Never send an invoice without confirmation.\n")
    repo.run("criteria", "generate", "bill")
    (criterion,) = saved(repo, "bill/evals/criteria.yaml")
    assert criterion.then[0].text == "the agent must not send an invoice without confirmation"


def test_a_limit_is_drafted_on_both_sides(repo):
    repo.write("prd.md", "A member may borrow at most 5 books.\n")
    repo.run(*GENERATE)
    assert [(one.when[0].text, one.then[0].text) for one in saved(repo)] == [
        ("they try to borrow 5 books", "they are allowed to borrow 5 books"),
        ("they try to borrow 6 books", "the attempt is refused"),
    ]


def test_a_documents_own_tags_select(repo):
    sections = "## A\n\nTags: tax\n\nIt must add VAT.\n\n## B\n\nIt must round up.\n"
    repo.write("prd.md", "---\ntags:\n  - Billing\n---\n" + sections)
    for tag, selected in (("billing", 2), ("tax", 1)):
        (entry,) = repo.report(*GENERATE, "--tag", tag)["criteria_generated"]
        assert entry["selected"] == selected


def test_items_under_a_plain_acceptance_criteria_line_are_read():
    text = (
        "Acceptance criteria:\n- The loans are made anonymous\n\nAlso:\n- Some other idle words\n"
    )
    assert [one.text for one in read_prose(text, "a.txt")] == ["The loans are made anonymous"]
