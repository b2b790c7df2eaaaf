"""Where the examples of the rules about SKILL.md go."""

import re
from itertools import pairwise

from tests.support import BODY, DESCRIPTION, skill_text

FOLDER = "skills/pdf-forms"
SKILL = f"{FOLDER}/SKILL.md"


def literal(example):
    """With the characters that the example can only name."""
    text = re.sub(r"<U\+(\w+)>", lambda code: chr(int(code[1], 16)), example)
    return text.replace("<36 characters>", "R8kq2Zt7LmX4vB9nC1dF6gH3jW5sY0pA7eUo")


def whole_file(repo, example):
    repo.write(SKILL, f"{literal(example)}\n\n{BODY}")
    return repo.report("lint")


def in_frontmatter(repo, example, *flags):
    if "---" in example.split("\n"):
        return whole_file(repo, example)
    usual = {"name": "pdf-forms", "description": DESCRIPTION}
    rest = [f"{k}: {v}" for k, v in usual.items() if not re.search(f"^{k}:", example, re.M)]
    repo.write(SKILL, "\n".join(["---", *rest, literal(example), "---", BODY]))
    return repo.report("lint", *flags)


def in_body(repo, example, *flags):
    repo.skill("pdf-forms", body=literal(example) + "\n")
    for name in ("references/api.md", "references/limits.md", "scripts/fill.py", "forms.md"):
        repo.write(f"{FOLDER}/{name}", "# Notes\n")
    return repo.report("lint", *flags)


def as_paths(repo, example):
    for path in example.split("\n"):
        repo.write(path, skill_text(path.split("/")[-2]))
    return repo.report("lint")


def for_profile(profile, scene):
    def with_profile(repo, example):
        repo.write("skillguard.toml", f'profile = "{profile}"\n')
        return scene(repo, example)

    return with_profile


def in_metadata(repo, example):
    return in_frontmatter(repo, "metadata:\n  " + example.replace("\n", "\n  "))


def two_bodies(repo, example):
    for name in ("a", "b"):
        stem = "step" if example.is_bad else name
        repo.skill(name, body=f"# {name}\n\n" + " ".join(f"{stem}{n}" for n in range(600)))
    return repo.report("check")


def chain_of_links(repo, example):
    repo.skill("pdf-forms")
    repo.write(f"{FOLDER}/references/api.md", "# API\n")
    repo.write(f"{FOLDER}/references/errors.md", "# Errors\n")
    for line in example.split("\n"):
        names = line.split(" -> ")
        for source, target in pairwise(names):
            link = target if source == "SKILL.md" else target.rpartition("/")[2]
            path = f"{FOLDER}/{source}"
            repo.write(path, f"{repo.read(path)}\nSee [more]({link}).\n")
    return repo.report("lint")


def symlink(repo, example):
    repo.write("docs/pdf.md", skill_text("pdf-forms"))
    repo.skill("pdf-forms")
    link, target = example.split(" -> ")
    (repo.path / link).parent.mkdir(parents=True)
    (repo.path / link).symlink_to(target)
    return repo.report("lint")


def opencode_settings(repo, example):
    repo.skill("pdf-forms", under=".opencode/skills")
    repo.write("opencode.json", example)
    return repo.report("lint")


def related(repo, example):
    repo.skill("coding-code-review")
    return in_metadata(repo, example)


def in_code(repo, example):
    return in_body(repo, f"```python\n{example}\n```")


def with_fields(repo, example):
    repo.write(
        SKILL, example.replace("---", f"---\nname: pdf-forms\ndescription: {DESCRIPTION}", 1)
    )
    return repo.report("lint")


def in_plugin(repo, example):
    repo.write("office/.claude-plugin/plugin.json", {"name": "office"})
    repo.write("docs/checklist.md", "# Checklist\n")
    repo.write("office/skills/pdf-forms/references/checklist.md", "# Checklist\n")
    repo.skill("pdf-forms", body=example, under="office/skills")
    repo.skill("publish", extra="disable-model-invocation: true", under="office/skills")
    return repo.report("lint")


def beside_a_server(repo, example):
    repo.write(".mcp.json", {"mcpServers": {"forms": {"command": "forms-server"}}})
    return in_body(repo, example)


def with_one_reference(repo, example):
    repo.skill("pdf-forms", body=example)
    repo.write(f"{FOLDER}/references/limits.md", "# Limits\n")
    return repo.report("lint")


SCENES = {
    **dict.fromkeys(("link-leaves-package", "skill-not-callable"), in_plugin),
    "mcp-tool-unresolved": beside_a_server,
    "reference-unused": with_one_reference,
    "tool-not-listed": with_fields,
    **dict.fromkeys(("frontmatter", "descriptions", "allowed-tools-unrestricted"), in_frontmatter),
    **dict.fromkeys(("body", "phrases", "safety", "files"), in_body),
    **dict.fromkeys(("duplicate-name", "file-name-case", "skill-too-deep"), as_paths),
    **dict.fromkeys(("trigger-cancelled", "trigger-duplicate", "trigger-generic"), in_metadata),
    "triggers": in_frontmatter,
    "frontmatter-missing": whole_file,
    "field-missing": lambda repo, example: whole_file(repo, f"---\n{example}\n---"),
    "body-too-long": lambda repo, example: in_body(
        repo, "Call the endpoint.\n" * 900 if example.is_bad else example
    ),
    "body-near-duplicate": two_bodies,
    "reference-too-deep": chain_of_links,
    "symlinked-skill-file": symlink,
    "skill-folder-hidden": as_paths,
    "manual-only-ignored": for_profile("codex", in_frontmatter),
    "skill-denied": opencode_settings,
    "related-skill-missing": for_profile("router", related),
    "name-reserved": for_profile("claude-ai", in_frontmatter),
    "stub-sentinel": in_code,
    "trigger-count": for_profile("router", in_metadata),
    "router-few-examples": for_profile("router", in_metadata),
    "router-metadata-missing": for_profile("router", in_frontmatter),
    "router-metadata-value": for_profile("router", in_frontmatter),
    "router-too-small": for_profile(
        "router", lambda repo, example: in_body(repo, "e" * (900 if example.is_bad else 3000))
    ),
}
