"""A feature is one folder and one line."""

import json
import re
import subprocess
import sys

from skillguard.features.sections import FeatureSections, SkillSections
from tests.support import PROJECT, findings_of

MANIFEST = """
from skillguard.core.feature import Feature

FEATURE = Feature(
    __name__,
    stages=(".parts:STAGE",),
    rules=(".parts",),
    settings={"poems": ".parts:PoemSettings"},
    presenters=(".parts:PRESENTER",),
)
"""
PARTS = """
from typing import Annotated, NamedTuple

from skillguard.core.finding import Rule
from skillguard.core.fix import Span
from skillguard.core.measurement import Checked, Evidence, Measurement
from skillguard.core.presenter import Presenter
from skillguard.core.settings import Option
from skillguard.workspace.stage import Stage

LONG = Rule("poem-long", "error", "poems", "A poem is long", "Why.", "Cut it.", "", "")


class PoemSettings(NamedTuple):
    max_words: Annotated[int, Option("Longest poem.", stricter="lower")] = 9


class Poems(Stage):
    def measure(self, workspace):
        limit = workspace.settings.table(PoemSettings).max_words
        poems = {p: workspace.tree.read_text(p) for p in workspace.files if "poem" in p}
        long = [path for path, text in poems.items() if len(text.split()) > limit]
        return Measurement(
            [LONG.at(path, 1, "too long", span=Span(1, 2, 1, 5)) for path in long],
            sections={"poems": sorted(poems)},
            evidence=[Evidence("poem", path) for path in poems],
            checked=[Checked({"poems"})],
        )


class Shown(Presenter):
    def headline(self, report):
        return [f"Poems: {len(report['poems'])}"]


STAGE, PRESENTER = Poems(), Shown()
"""
RUN = """
import sys
from skillguard import features

features.__path__.append(sys.argv[1])
features.FEATURES += ("poems",)

from skillguard.cli.main import main

sys.exit(main(sys.argv[2:]))
"""


def test_a_toy_feature_takes_part_in_everything(repo, tmp_path):
    folder = tmp_path / "features/poems"
    folder.mkdir(parents=True)
    (folder / "__init__.py").write_text(MANIFEST)
    (folder / "parts.py").write_text(PARTS)

    def check(form):
        command = [sys.executable, "-c", RUN, folder.parent, "check", "--base=HEAD"]
        done = subprocess.run(
            [*command, f"--format={form}"], cwd=repo.path, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 1, done.stderr
        return done.stdout

    repo.write("evals/poem-1.md", "Short.")
    repo.write("evals/poem-2.md", "Brief.")
    repo.write("evals/poem-3.md", "Gone.")
    repo.commit()
    repo.write("evals/poem-1.md", "word " * 20)
    repo.write("evals/poem-2.md", "<!-- skillguard: ignore-file[poem-long] fine -->")
    (repo.path / "evals/poem-3.md").unlink()
    repo.write("skillguard.toml", "[poems]\nmax-words = 10\n")
    report = json.loads(check("json"))
    assert {"evidence-lost", "gate-weakened", "unused-suppression"} < report["rules"].keys()
    assert report["not_tested"] == []
    [long] = findings_of(report, "poem-long")
    assert (long["line"], long["column"], long["end_line"], long["end_column"]) == (1, 2, 1, 5)
    comment = check("markdown")
    for text in ("Rests on 2 poems", "Poems: 2", "`poems.max-words` goes from 9 to 10"):
        assert text in comment


def test_the_engine_and_the_renderers_read_no_section_of_a_feature():
    keys = "|".join({*FeatureSections.__annotations__, *SkillSections.__annotations__})
    named = re.compile(rf"""(?:\[|get\()"(?:{keys})"|skillguard\.features\.(?!sections)\w""")
    sources = [*PROJECT.glob("skillguard/engine/*.py"), *PROJECT.glob("skillguard/report/*.py")]
    assert [path.name for path in sources if named.search(path.read_text("utf-8"))] == []
