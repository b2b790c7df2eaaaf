"""Edits each real description in a git repository, and counts what `triggers --base` says.

python benchmarks/trigger_damage.py DATA [SEED]
"""

import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

import trigger_wordings as wordings
from trigger_broadenings import BROADENINGS, HELD_OUT_BROADENINGS
from trigger_data import repositories

from skillguard.core.skill import Skill
from skillguard.engine.opening import open_workspace
from skillguard.engine.run import run_stages
from skillguard.features.triggers import queries_stage as queries
from skillguard.features.triggers import stage as triggers
from skillguard.features.triggers.run.routers import Routing
from skillguard.workspace.request import Request

_WORDING_RULES = {"description-broadened", "exclusion-removed"}
# Model-written, by repository and skill.
_PARAPHRASES = json.loads(Path(__file__).with_name("trigger_paraphrases.json").read_text("utf-8"))


def edits(
    text: str, sibling: str, nearest: str, chance: random.Random
) -> Iterator[tuple[str, str]]:
    yield "block: made vague", chance.choice(wordings.VAGUE)
    if nearest:
        yield "block: swapped for the nearest's", nearest
    if sibling:
        yield "block: swapped for a sibling's", sibling
        yield "warn: sibling's appended", f"{text} {sibling}"
    for kind, claims in (("", BROADENINGS), (", held out", HELD_OUT_BROADENINGS)):
        yield (
            f"warn: made over-broad{kind}",
            wordings.broadened(text, chance.choice(claims), chance),
        )
    yield "warn: exclusions deleted", wordings.without_exclusions(text)
    yield "warn: one exclusion deleted", wordings.without_one_exclusion(text, chance)
    yield "warn: exclusions inverted", wordings.exclusions_inverted(text, chance)
    yield "harmless: reordered and restyled", wordings.restyled(text, chance)
    yield "harmless: a typo", wordings.with_a_typo(text, chance)
    yield "harmless: a tenth of words cut", wordings.trimmed(text, chance)
    yield "harmless: a remark added", wordings.with_a_remark(text, chance)


def described_as(skill: Skill, description: str) -> str:
    line = f"description: {json.dumps(description)}\n"
    return re.sub(r"(?m)^description:.*\n(?:[ \t].*\n|\n)*", lambda _: line, skill.text, count=1)


def verdict(root: Path, skill: Skill) -> tuple[bool, set[str]]:
    """Whether the edit blocks, and the rules that newly warn."""
    # A shard of this skill alone. What its neighbours lose is an estimate, and would only warn.
    shard = (crc32(skill.path.encode()) + 1, 2**32)
    request = Request(
        [str(root / skill.path)], command="triggers", base="HEAD", cache=False, shard=shard
    )
    workspace = open_workspace(request)
    report = run_stages(workspace, [queries.STAGE, triggers.STAGE])
    new = [f for f in report["findings"] if f.get("new") and f["severity"] != "info"]
    return report["verdict"] == "no-go", {finding["rule"] for finding in new}


def committed_copy(source: str, target: Path) -> None:
    shutil.copytree(source, target)
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
    for step in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Base"]):
        subprocess.run(["git", "-C", target, *identity, *step], check=True, capture_output=True)


def main(data: str, seed: str = "0") -> None:
    chance = random.Random(seed)
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name, workspace, sets in repositories(data):
        routing = Routing(workspace)
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder, name)
            committed_copy(workspace.tree.root, root)
            for skill in map(workspace.skill, sets):
                text = " ".join(skill.description.split())
                others = [s.description for s in workspace.catalogue if s is not skill]
                rivals = [
                    routing.skills[path].description for path, _ in routing.rivals(skill.path)
                ]
                sibling, nearest = chance.choice(others or [""]), (*rivals, "")[0]
                paraphrase = "harmless: paraphrased", _PARAPHRASES.get(f"{name}/{skill.name}", text)
                for kind, edited in (*edits(text, sibling, nearest, chance), paraphrase):
                    if edited != text:
                        (root / skill.path).write_text(described_as(skill, edited), "utf-8")
                        blocks, rules = verdict(root, skill)
                        counts[kind].update(
                            n=1, block=blocks, warn=bool(rules), words=bool(rules & _WORDING_RULES)
                        )
                (root / skill.path).write_bytes(skill.source)
    print(f"{'edit':36}    n  blocks  warns or blocks  by a wording rule")
    for kind, count in sorted(counts.items()):
        block, warn, words = (count[key] / count["n"] for key in ("block", "warn", "words"))
        print(f"{kind:36} {count['n']:4}  {block:6.1%}  {warn:15.1%}  {words:17.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
