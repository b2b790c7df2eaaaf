import pytest

from tests.support import BODY, DESCRIPTION, findings_of, rules_in, skill_text

PATH = "skills/pdf/SKILL.md"
DESCRIBED = f"description: {DESCRIPTION}"


def lint(repo, frontmatter, *flags, path=PATH):
    repo.write(path, f"---\n{frontmatter}\n---\n{BODY}")
    return repo.report("lint", *flags)


@pytest.mark.parametrize(
    ("frontmatter", "rule", "severity", "line", "words"),
    [
        (DESCRIBED, "field-missing", "error", 1, "`name` is missing"),
        ("name: pdf\ndescription:", "field-missing", "error", 3, "is empty"),
        (f"name: 404\n{DESCRIBED}", "field-type", "error", 2, "a number"),
        ("name: pdf\ndescription: [forms]", "field-type", "error", 3, "a list"),
        (f"name: pdf\n{DESCRIBED}\nmetadata: none", "field-type", "error", 4, "a map"),
        (
            f"name: pdf\n{DESCRIBED}\nargument-hint: [a]",
            "field-type",
            "warning",
            4,
            "argument-hint",
        ),
        (
            f"name: pdf\n{DESCRIBED}\nuser-invocable: no",
            "field-type",
            "warning",
            4,
            "true or false",
        ),
        (f"name: pdf\n{DESCRIBED}{'x' * 1000}", "field-too-long", "error", 3, "1,024"),
        (f"name: pdf\n{DESCRIBED}\nlicence: MIT", "unknown-field", "warning", 4, "`license`"),
        (f"name: pdf\n{DESCRIBED}\nname: pdf", "duplicate-key", "error", 4, "`name`"),
        (f"name: pdf\n{DESCRIBED} See #4", "value-cut-by-comment", "warning", 3, "`#4`"),
        (f"name: pdf\n{DESCRIBED} <b>", "tag-in-description", "warning", 3, "<b>"),
        (f"name: pdf-x\n{DESCRIBED}", "name-mismatch", "error", 2, "`pdf`"),
        (f"name: pdf\n{DESCRIBED} Also: more", "yaml-invalid", "error", 3, "quotes"),
        (f"name: pdf\n{DESCRIBED}\nmetadata:\n\ta: b", "yaml-invalid", "error", 5, "tab"),
        (f"name: pdf\n{DESCRIBED}\nlicense: `x`", "yaml-invalid", "error", 4, "cannot start"),
        (f'name: pdf\n{DESCRIBED}\nlicense: "x', "yaml-invalid", "error", 4, "never closed"),
        (f'name: pdf\n{DESCRIBED}\nlicense: "x" y', "yaml-invalid", "error", 4, "follows"),
        (f'name: pdf\n{DESCRIBED}\nlicense: "C:\\q"', "yaml-invalid", "error", 4, "backslash"),
        (
            "name: pdf\ndescription: A helpful tool",
            "description-no-purpose",
            "warning",
            3,
            "little",
        ),
        ("name: pdf\ndescription: Fills in PDF forms", "description-no-when", "info", 3, "when"),
        (
            f"name: pdf\n{DESCRIBED} May not work in some cases.",
            "description-vague-limit",
            "warning",
            3,
            "may not work",
        ),
        (
            f"name: pdf\n{DESCRIBED}\nallowed-tools: Read, Bash",
            "allowed-tools-unrestricted",
            "info",
            4,
            "`Bash`",
        ),
    ],
)
def test_one_fault_gives_one_finding(repo, frontmatter, rule, severity, line, words):
    (finding,) = lint(repo, frontmatter)["findings"]
    assert (finding["rule"], finding["severity"], finding["line"]) == (rule, severity, line)
    assert words in finding["message"]


@pytest.mark.parametrize(
    "extra",
    [
        "allowed-tools:\n  - Read\n  - Bash(git log:*)",
        "allowed-tools: Bash(git add *) Read",
        "model: sonnet\ncontext: fork\ndisable-model-invocation: true",
        "license: MIT\n# --- the end",
        "license: MIT  # a comment that was meant",
        "metadata:\n  version: 1.2\n  released: 2026-01-01",
    ],
)
def test_valid_frontmatter_is_clean(repo, extra):
    assert lint(repo, f"name: pdf\n{DESCRIBED}\n{extra}")["findings"] == []


@pytest.mark.parametrize(
    "description",
    [
        "Заполняет формы " * 60,
        "Rellena los formularios PDF con los datos de una tabla",
        "Fills in PDF forms. Use for tax returns. May not work on scanned pages.",
    ],
)
def test_descriptions_that_need_no_remark(repo, description):
    assert lint(repo, f"name: pdf\ndescription: {description}")["findings"] == []


@pytest.mark.parametrize(
    ("folder", "profile", "severity"),
    [
        ("skills", "spec", "error"),
        (".claude/skills", "claude-code", "warning"),
        ("app/.agents/skills", "codex", "warning"),
        (".github/skills", "copilot", "warning"),
        (".opencode/skills", "opencode", "warning"),
    ],
)
def test_location_picks_the_dialect(repo, folder, profile, severity):
    report = lint(repo, f"name: PDF Forms\n{DESCRIBED}", path=f"{folder}/pdf/SKILL.md")
    assert report["skills"][0]["profile"] == profile
    found = {(f["rule"], f["severity"]) for f in report["findings"]}
    assert found == {("name-format", severity), ("name-mismatch", severity)}


@pytest.mark.parametrize(
    ("profile", "line", "rule", "severity"),
    [
        ("auto", "allowed-tools: [Read, Grep]", "field-type", "info"),
        ("spec", "allowed-tools: [Read, Grep]", "field-type", "warning"),
        ("spec", "metadata: {author: docs}", "field-type", "warning"),
        ("auto", 'license: "a --- b"', "frontmatter-cut-by-dashes", "warning"),
        ("auto", "# ---\ndisable-model-invocation: true", "frontmatter-cut-by-dashes", "error"),
        ("gemini", "disable-model-invocation: true", "manual-only-ignored", "warning"),
    ],
)
def test_a_field_that_one_reader_trips_over(repo, profile, line, rule, severity):
    [found] = lint(repo, f"name: pdf\n{DESCRIBED}\n{line}", "--profile", profile)["findings"]
    assert (found["rule"], found["severity"], found["line"]) == (rule, severity, 4)


def test_cursor_has_fields_of_its_own(repo):
    frontmatter = f"name: pdf\n{DESCRIBED}\npaths: ['*.pdf']\nicon: file\ncolor: red"
    assert lint(repo, frontmatter, "--profile", "cursor")["findings"] == []


def test_claude_ai_refuses_a_lone_bracket_and_a_name_outside_ascii(repo):
    frontmatter = f"name: marée\n{DESCRIBED} Of > 2 pages."
    report = lint(repo, frontmatter, "--profile", "claude-ai", path="marée/SKILL.md")
    assert rules_in(report) == ["name-format", "tag-in-description"]


def test_claude_ai_refuses_more(repo):
    frontmatter = f"name: claude-pdf\n{DESCRIBED} <b>\nmodel: opus"
    report = lint(repo, frontmatter, "--profile", "claude-ai", path="claude-pdf/SKILL.md")
    assert rules_in(report, "error") == ["name-reserved", "tag-in-description", "unknown-field"]


@pytest.mark.parametrize(
    ("content", "rule"),
    [
        (BODY.encode(), "frontmatter-missing"),
        (b"", "frontmatter-missing"),
        (f"---\nname: pdf\n{BODY}".encode(), "frontmatter-missing"),
        (b"\n" + skill_text("pdf").encode(), "frontmatter-not-first"),
        (skill_text("pdf").encode("utf-8-sig"), "file-encoding"),
        (skill_text("pdf").encode("utf-16"), "file-encoding"),
        (skill_text("pdf", body="Café menus").encode("cp1252"), "file-invalid"),
        (skill_text("pdf", body="x" * 100_001).encode(), "file-invalid"),
        (skill_text("pdf", body="step\n" * 500_000).encode(), "file-invalid"),
    ],
    ids=range(9),
)
def test_a_file_that_cannot_load_gets_one_error(repo, content, rule):
    repo.write(PATH, content)
    assert [(f["rule"], f["severity"]) for f in repo.report("lint")["findings"]] == [
        (rule, "error")
    ]


def test_crlf_reads_like_lf(repo):
    text = skill_text("other", body="See [x](gone.md).")
    repo.write(PATH, text)
    expected = repo.report("lint")
    repo.write(PATH, text.replace("\n", "\r\n"))
    assert repo.report("lint") == expected
    assert len(expected["findings"]) == 2


def test_skills_at_the_root_or_inside_another_may_differ_from_their_folder(repo):
    repo.write("SKILL.md", skill_text("anything"))
    repo.skill("pdf")
    repo.write("skills/pdf/forms/SKILL.md", skill_text("pdf-forms"))
    report = repo.report("lint")
    assert report["verdict"] == "go"
    assert [f["path"] for f in report["findings"]] == ["skills/pdf/forms/SKILL.md"]


def test_misspelt_entry_is_found_but_a_page_about_skills_is_not(repo):
    repo.write("skills/pdf/skill.md", skill_text("pdf"))
    repo.write("docs/skill.md", "# What a skill is\n")
    report = repo.report("lint")
    assert [skill["path"] for skill in report["skills"]] == ["skills/pdf/skill.md"]
    assert rules_in(report) == ["file-name-case"]


def test_a_page_inside_a_skill_may_be_named_skill_md(repo):
    repo.skill("pdf", body="Start at [the entry](start/skill.md).")
    repo.write("skills/pdf/start/skill.md", skill_text("pdf-start"))
    assert rules_in(repo.report("lint")) == []


def test_faults_of_one_client(repo):
    repo.skill("deep", under=".gemini/skills/group")
    repo.skill("hidden", under=".opencode/skills")
    repo.write("opencode.json", {"permission": {"skill": {"*": "allow", "hid*": "deny"}}})
    repo.write("docs/linked.md", skill_text("linked"))
    link = repo.path / ".agents/skills/linked/SKILL.md"
    link.parent.mkdir(parents=True)
    link.symlink_to("../../../docs/linked.md")
    assert rules_in(repo.report("lint")) == [
        "skill-denied",
        "skill-too-deep",
        "symlinked-skill-file",
    ]


def test_duplicate_names_but_not_copies_for_other_clients(repo):
    repo.skill("pdf", under="skills/a")
    repo.skill("pdf", under=".claude/skills")
    assert repo.report("lint")["findings"] == []
    repo.skill("pdf", under="skills/b")
    (finding,) = findings_of(repo.report("lint", "skills/b"), "duplicate-name")
    assert "skills/a/pdf/SKILL.md" in finding["message"]


@pytest.mark.parametrize(("flags", "severity"), [((), "info"), (("--profile", "spec"), "warning")])
def test_a_field_of_the_authors_own_warns_only_if_the_specification_is_chosen(
    repo, flags, severity
):
    report = lint(repo, f"name: pdf\n{DESCRIBED}\ntags: forms", *flags)
    assert [f["severity"] for f in findings_of(report, "unknown-field")] == [severity]
