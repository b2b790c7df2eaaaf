"""The GitHub workflow that `init` writes."""

import json
import re
from contextlib import suppress

from skillguard.core.problems import BadFile
from skillguard.files.git import GitFailed, git
from skillguard.files.tree import Tree
from skillguard.init.source import Source
from skillguard.text.templating import render_template

WORKFLOW = ".github/workflows/skillguard.yml"
_RUNS_US = re.compile(r"uses:[^#]*skillguard|skillguard check\b")


def workflow_text(source: Source | None, branch: str, path: str, has_tools: bool) -> str:
    values = {"source": source, "branch": branch, "path": path, "has_tools": has_tools}
    return render_template("init/workflow.yml.j2", scalar=yaml_scalar, **values)


def yaml_scalar(text: str) -> str:
    """Quoted unless it is plainly a string: a tag such as 1.0 or a commit of digits is not."""
    plain = re.fullmatch(r"[\w./@:+-]*[\w/]", text, re.ASCII) and re.search(r"/|^v\d", text)
    return text if plain and text[0] not in "@:-" else json.dumps(text)


def existing_workflow(tree: Tree) -> str | None:
    if tree.exists(WORKFLOW) or tree.is_link(WORKFLOW):
        return WORKFLOW
    for path in tree.under(".github/workflows"):
        with suppress(BadFile):
            lines = tree.read_text(path).split("\n")
            if any(_RUNS_US.search(line.partition("#")[0][:1000]) for line in lines):
                return path
    return None


def default_branch(root: str) -> str:
    for query in (
        ("symbolic-ref", "--short", "refs/remotes/origin/HEAD"),
        ("branch", "--list", "--format=%(refname:short)", "main", "master"),
        ("branch", "--show-current"),
    ):
        with suppress(GitFailed):
            if names := git(root, *query).decode(errors="replace").split():
                return names[0].removeprefix("origin/")
    return "main"
