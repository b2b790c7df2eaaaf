"""An example is a script, or the text of the skill that ships it."""

FILL = """\
#!/usr/bin/env python3
import argparse

parser = argparse.ArgumentParser()
parser.add_argument("form")
parser.add_argument("--out")
parser.add_argument("--paper", choices=["a4", "letter"])
print(parser.parse_args())
"""


def as_script(name, prepare=str):
    def scene(repo, example):
        repo.skill("pdf", body=f"The work is done by `scripts/{name}`.\n")
        repo.write("skills/pdf/scripts/layout.py", "columns = 2\n")
        repo.write(f"skills/pdf/scripts/{name}", prepare(example) + "\n")
        return repo.report("lint")

    return scene


def as_body(repo, example):
    repo.skill("pdf", body=example + "\n")
    repo.write("skills/pdf/scripts/fill.py", FILL)
    return repo.report("lint")


def as_hook(repo, example):
    handler = {"type": "command", "command": 'bash "${CLAUDE_PLUGIN_ROOT}/hooks/guard.sh"'}
    repo.write(".claude-plugin/plugin.json", {"name": "guard"})
    repo.write("hooks/hooks.json", {"hooks": {"PreToolUse": [{"hooks": [handler]}]}})
    repo.write("hooks/guard.sh", example + "\n")
    return repo.report("lint")


SCENES = {
    "scripts": as_body,
    "script-syntax": as_script("fill.py"),
    "script-import-missing": as_script("fill.py"),
    "script-dependency-undeclared": as_script("fill.py"),
    "script-name-undefined": as_script("fill.py"),
    "script-module-kind": as_script("fill.mjs"),
    "script-stops-early": as_script("fill.sh"),
    "script-not-portable": as_script("fill.sh"),
    "script-line-ends": as_script("fill.sh", lambda text: text.encode().decode("unicode_escape")),
    "script-hook-status": as_hook,
}
