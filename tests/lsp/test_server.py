import random
import re
import shutil
import subprocess

import pytest

from skillguard.features.lint.rules.dialects import DIALECTS
from skillguard.lsp.frontmatter import MEANINGS
from tests.editor_support import Editor
from tests.support import BODY, PROJECT, SCRIPTS, Repo, skill_text

PDF = "skills/pdf/SKILL.md"
COLON = f"---\nname: pdf\ndescription: Fills PDF forms. Use when: asked\n---\n{BODY}"


@pytest.fixture(scope="module")
def _editor(tmp_path_factory):
    editor = Editor(tmp_path_factory.mktemp("editor"))
    yield editor
    editor.close()


@pytest.fixture
def editor(_editor, repo):
    _editor.root = repo.path
    return _editor


def codes(diagnostics):
    return [each["code"] for each in diagnostics if each["severity"] < 4]


def marked(text, diagnostic):
    """What an editor underlines. It counts in UTF-16."""
    start, end = diagnostic["range"]["start"], diagnostic["range"]["end"]
    line = re.split("\r?\n", text)[start["line"]].encode("utf-16-le")
    return line[2 * start["character"] : 2 * end["character"]].decode("utf-16-le")


def test_unsaved_text_is_checked_and_the_range_is_exact(editor, repo):
    repo.skill("pdf")
    assert codes(editor.open(PDF, repo.read(PDF))) == []
    text = skill_text("pdf", body="📄\u2028 See [the guide](references/gone.md).\n")
    (found,) = editor.type(PDF, text.replace("\n", "\r\n"))
    assert marked(text, found) == "references/gone.md"
    text = skill_text("pdf", extra="lisence: MIT")
    assert marked(text, editor.type(PDF, text)[0]) == "lisence"


def test_a_file_that_was_never_saved_gets_a_quick_fix_and_an_explanation(editor):
    assert codes(editor.open(PDF, COLON)) == ["yaml-invalid"]
    (action,) = editor.at("codeAction", PDF, 2, 0)
    ((edit,),) = action["edit"]["changes"].values()
    assert edit["newText"] == 'description: "Fills PDF forms. Use when: asked"'
    assert "not valid YAML" in editor.at("hover", PDF, 2, 30)["contents"]["value"]


def test_a_misspelt_entry_file_is_moved(editor):
    editor.open("skills/pdf/skill.md", skill_text("pdf"))
    (action,) = editor.at("codeAction", "skills/pdf/skill.md", 0, 0)
    assert action["edit"]["documentChanges"][0]["newUri"].endswith(PDF)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".claude-plugin/plugin.json", "{ not json"),
        ("skills/pdf/evals/triggers.yaml", "queries: [{query: fill it, should_trigger: maybe}]"),
        ("skillguard.toml", "[lint]\nmax-body-line = 3\n"),
        (
            "server.py",
            "from mcp.server.fastmcp import FastMCP\nmcp = FastMCP('a')\n"
            "@mcp.tool()\ndef drop(x: str):\n    raise ValueError('Error')\n",
        ),
    ],
)
def test_manifests_test_data_settings_and_tool_source(editor, repo, path, text):
    repo.skill("pdf")
    assert codes(editor.open(path, text)) != []


def test_a_fixture_is_left_alone(editor):
    assert editor.open("tests/fixtures/pdf/SKILL.md", COLON) == []


def test_one_files_unsaved_text_breaks_a_link_in_another(editor, repo):
    guide = "skills/pdf/references/guide.md"
    repo.skill("pdf", body=BODY + "See [fields](references/guide.md#fields).\n")
    repo.write(guide, "# Fields\n")
    assert codes(editor.open(PDF, repo.read(PDF))) == []
    editor.open(guide, "# Boxes\n")
    assert codes(editor.diagnostics(PDF)) == ["anchor-missing"]


def test_fields_are_explained_and_completed_for_the_detected_client(editor):
    text = skill_text("pdf", extra="when_to_use: Always\ndis")
    for folder, standing in ((".claude", "is a field of Claude Code"), (".gemini", "not a field")):
        path = f"{folder}/{PDF}"
        editor.open(path, text)
        assert standing in editor.at("hover", path, 3, 2)["contents"]["value"]
        keys = {item["label"] for item in editor.at("completion", path, 4, 3)}
        assert ("disallowed-tools" in keys, "name" in keys) == (folder == ".claude", False)


def test_every_clients_fields_have_a_meaning():
    clients = [dialect for name, dialect in DIALECTS.items() if name != "router"]
    assert {field for dialect in clients for field in dialect.fields} <= set(MEANINGS)


def test_siblings_names_are_completed(editor, repo):
    repo.skill("csv-tables")
    editor.open(PDF, skill_text("pdf", body="Then run /cs on a/b", extra="related-skills: c"))
    for line, character in ((3, 17), (6, 12)):
        (item,) = editor.at("completion", PDF, line, character)
        assert item["textEdit"]["newText"] == "csv-tables"
    assert editor.at("completion", PDF, 6, 19) == []


def test_no_broken_text_ends_the_server_or_goes_unchecked(editor):
    chance = random.Random(17)
    editor.open(PDF, "")
    for _ in range(40):
        text = list(COLON[: chance.randrange(len(COLON))])
        for _ in range(chance.randrange(4)):
            text.insert(
                chance.randrange(len(text) + 1), chance.choice('\0\r\n\ufeff`[{:"&*😀\ud800')
            )
        assert "internal fault" not in str(editor.type(PDF, "".join(text)))
        for method in ("hover", "completion", "codeAction"):
            editor.at(method, PDF, chance.randrange(9), chance.randrange(40))
    assert codes(editor.type(PDF, skill_text("pdf"))) == []


NEOVIM_STEPS = """
vim.cmd.edit("skills/pdf/SKILL.md")
local function wait_for(count)
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == count end), "no answer")
end
vim.api.nvim_buf_set_lines(0, 2, 3, true, { "description: Fills PDF forms. Use when: asked" })
wait_for(1)
io.stdout:write(vim.diagnostic.get(0)[1].code, "\\n")
vim.api.nvim_win_set_cursor(0, { 3, 0 })
vim.lsp.buf.code_action({ apply = true })
wait_for(0)
vim.cmd.write()
"""


@pytest.mark.skipif(not shutil.which("nvim"), reason="Neovim is not installed")
def test_neovim_with_the_manuals_settings(tmp_path):
    repo = Repo(tmp_path / "repo")
    repo.skill("pdf")
    manual = (PROJECT / "docs/editors.md").read_text(encoding="utf-8")
    settings = re.search(r"```lua\n(.*?)```", manual, re.DOTALL)[1]
    (script := tmp_path / "steps.lua").write_text(settings + NEOVIM_STEPS)
    done = subprocess.run(
        [shutil.which("nvim"), "--clean", "--headless", "-l", script],
        cwd=repo.path,
        env={"HOME": str(tmp_path), "PATH": f"{SCRIPTS}:/usr/bin:/bin"},
        capture_output=True,
        text=True,
    )
    assert done.stdout == "yaml-invalid\n", done.stderr
    assert 'description: "Fills PDF forms. Use when: asked"' in repo.read(PDF)
