import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from skillguard.clients.models.chat import Reply
from skillguard.engine.opening import open_workspace
from skillguard.features.triggers.drafting.drafts import draft_text
from skillguard.features.triggers.drafting.suggest import Draft
from skillguard.features.triggers.drafting.suggest_file import accepted, with_drafts
from skillguard.features.triggers.drafting.suggest_wishes import wishes_in
from skillguard.workspace.request import Request
from tests.model_support import Http, ModelServer
from tests.support import rules_in

FORMS = "skills/pdf-forms"
FILE = f"{FORMS}/evals/triggers.yaml"
ENTRY = "query: mine  # why\n{0}should_trigger: true\n"
FROM_A_MODEL = {
    "direct": ["Put my address into w9.pdf"],
    "near_miss": [{"query": "Shrink scan.pdf"}, 7, " "],
    "edge_trigger": ["fil teh form"],
}


@pytest.fixture
def skills(repo):
    repo.skill(
        "pdf-forms",
        "Fills in PDF forms from a table of values. Use when the user wants to complete a tax "
        'form, or says "sign this form". Do not use for scanning paper documents.',
    )
    repo.skill("pdf-merge", "Merges PDF files into one. Use when splitting or rotating PDF pages.")
    return repo


def entries(repo):
    content = yaml.safe_load((repo.path / FILE).read_bytes())
    return content["queries"] if isinstance(content, dict) else content


def counted(repo):
    (skill,) = repo.report("triggers", FORMS)["skills"]
    return len(skill.get("triggers", {}).get("queries", []))


@pytest.mark.parametrize(
    ("description", "wishes"),
    [
        (
            "Generates invoices and verifies their totals.",
            ["generate invoices and verify my totals"],
        ),
        (
            "Use when writing, reviewing, or debugging shell scripts (bash).",
            ["write shell scripts", "review shell scripts", "debug shell scripts"],
        ),
        (
            "Use if the user needs to add a column, index or view, or rename a table.",
            ["add a column, index or view", "rename a table"],
        ),
        ('Triggers when someone says "why is CI red?".', ["why is CI red?"]),
        ("USE FOR: flaky tests, fix the build.", ["fix the build", "flaky tests"]),
        ("Test coverage of the billing code.", []),
    ],
)
def test_wishes_come_out_in_a_user_s_grammar(description, wishes):
    assert [wish.text for wish in wishes_in(description)] == wishes


WORDS = ["Use when", "creating", "create", "or", "and", ",", ".", '"', "a", "form", "(", ":", "to"]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=30))
def test_any_description_gives_only_usable_wishes(parts):
    for wish in wishes_in(" ".join(parts)):
        assert wish.text.strip()
        assert '"' not in wish.text


def test_drafts_cover_every_kind_and_count_only_once_accepted(skills):
    assert skills.run("triggers", FORMS, "--suggest").status == 0
    drafts = entries(skills)
    tags = {tag for entry in drafts for tag in entry["tags"]}
    assert {"direct", "conversational", "scenario", "near-miss", "negated"} <= tags
    negatives = " ".join(entry["query"] for entry in drafts if not entry["should_trigger"])
    assert "scan paper documents" in negatives
    assert "rotate PDF pages" in negatives
    assert counted(skills) == 0
    assert skills.run("check", FORMS).status == 0
    assert f"accepted {len(drafts)} drafts" in skills.run("triggers", FORMS, "--accept").stdout
    assert counted(skills) == len(drafts)
    assert not {"queries-pasted", "query-duplicate", "query-conflict", "query-placeholder"} & set(
        rules_in(skills.report("check", FORMS))
    )


def test_what_a_neighbour_shares_with_the_skill_is_no_near_miss(skills):
    skills.skill("tax-office", "Use when archiving signed PDF forms, or booking a tax adviser.")
    skills.skill("signer", "Use when the user wants to complete a tax form, or stamp a PDF.")
    skills.run("triggers", FORMS, "--suggest")
    negatives = " ".join(e["query"] for e in entries(skills) if "near-miss" in e["tags"])
    assert "rotate PDF pages" in negatives
    assert "signed PDF forms" not in negatives
    assert "complete a tax form" not in negatives


def test_suggesting_again_adds_nothing_and_init_gets_the_same_text(skills):
    workspace = open_workspace(Request([str(skills.path)]))
    text = draft_text(workspace, workspace.skill(f"{FORMS}/SKILL.md"))
    skills.run("triggers", "--suggest")
    assert "nothing new" in skills.run("triggers", "--suggest").stdout
    assert skills.read(FILE) == text


@pytest.mark.parametrize(
    "before",
    [
        "# top\nqueries:\n    - " + ENTRY.format("      ") + "\n# tail\nversion: 1",
        "queries:\n- " + ENTRY.format("  ") + "  note: |\n    two\n    lines\n# tail\n",
        "# a bare list\n- " + ENTRY.format("  "),
        "queries:\n  - {query: mine, should_trigger: true}  # why\n",
        '{"queries": [{"query": "mine", "should_trigger": true}]}\n',
        "Version: 1\nqueries: []  # none yet\n",
        "queries:  # none yet\nversion: 1\n",
        "version: 1  # no list\n",
        "# only a comment\n",
    ],
)
def test_merging_keeps_every_comment_and_query(skills, before):
    skills.write(FILE, before)
    result = skills.run("triggers", FORMS, "--suggest", "--accept")
    assert result.status == 0, result.stderr
    after = skills.read(FILE)
    assert all(line[line.index("#") :] in after for line in before.split("\n") if "#" in line)
    assert ("mine" in before) == (entries(skills)[0]["query"] == "mine")
    assert counted(skills) == len(entries(skills)) > 10


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_encoding_and_line_ends_are_kept(skills, encoding):
    before = ("# é\nqueries:\n  - " + ENTRY.format("    ")).replace("\n", "\r\n").encode(encoding)
    file = skills.write(FILE, before)
    skills.run("triggers", FORMS, "--suggest", "--accept")
    assert file.read_bytes().startswith(before)
    assert "\n" not in file.read_bytes().decode(encoding).replace("\r\n", "")
    assert counted(skills) > 10


@pytest.mark.parametrize(
    "broken", ["queries: [oops\n", "version: 2\nqueries: []\n", "a sentence\n", "queries: mine\n"]
)
def test_a_file_that_cannot_be_read_is_left_alone_and_the_others_are_done(skills, broken):
    skills.write(FILE, broken)
    result = skills.run("triggers", "--suggest")
    assert (result.status, skills.read(FILE)) == (2, broken)
    assert FILE in result.stderr
    assert "draft: true" in skills.read("skills/pdf-merge/evals/triggers.yaml")


def test_accepting_removes_only_the_marks():
    text = 'draft: true\nqueries:\n  - draft: true\n    query: "draft: true"\n  - query: b\n'
    text += "    draft: yes  # check\n"
    assert accepted(text, "f", {3, 5}) == (
        'queries:\n  - draft: false\n    query: "draft: true"\n  - query: b\n    # check\n'
    )


@given(st.lists(st.text(min_size=1), min_size=1, max_size=3))
def test_any_text_stays_text_in_the_file(texts):
    written = with_drafts(None, "f", [Draft(text, True, ()) for text in texts])
    assert [entry["query"] for entry in yaml.safe_load(written)["queries"]] == texts


def test_a_dry_run_writes_nothing(skills):
    assert "would add" in skills.run("triggers", "--suggest", "--dry-run").stdout
    with ModelServer(FROM_A_MODEL) as server:
        assert "2 calls" in skills.run("triggers", "--suggest", "--dry-run", *server.flags()).stderr
    assert server.requests == []
    assert not (skills.path / FILE).exists()


def test_a_model_drafts_once_it_is_named(skills):
    with ModelServer(["I cannot say.", FROM_A_MODEL]) as server:
        for _ in range(2):
            assert skills.run("triggers", FORMS, "--suggest", *server.flags()).status == 0
    assert len(server.requests) == 2
    assert "pdf-merge" in server.requests[0].messages[0].content
    assert [(e["query"], e["should_trigger"], e["draft"]) for e in entries(skills)] == [
        ("Put my address into w9.pdf", True, True),
        ("Shrink scan.pdf", False, True),
        ("fil teh form", True, True),
    ]


def test_an_unusable_reply_falls_back_and_a_failed_call_does_not(skills):
    with ModelServer(Http(401)) as server:
        assert skills.run("triggers", FORMS, "--suggest", *server.flags()).status == 2
        assert not (skills.path / FILE).exists()
        server.script = Reply('{"direct": ["a", "b', finish="length")
        assert "unusable" in skills.run("triggers", FORMS, "--suggest", *server.flags()).stdout
    assert len(entries(skills)) > 10
