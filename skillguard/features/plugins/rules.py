"""The rules of packaging. An example is a path, then that file's text."""

from functools import partial

from skillguard.core.finding import Rule

_error = partial(Rule, severity="error", group="plugins")
_warning = partial(Rule, severity="warning", group="plugins")


def _manifest(fields: str = "") -> str:
    return f'.claude-plugin/plugin.json\n{{"name": "forms", "description": "PDF forms"{fields}}}'


def _marketplace(entry: str) -> str:
    start = '.claude-plugin/marketplace.json\n{"name": "office", "owner": {"name": "Docs team"},'
    return f'{start}\n "plugins": [{entry}]}}'


def _hook(command: str, matcher: str = "Write") -> str:
    start = f'hooks/hooks.json\n{{"hooks": {{"PostToolUse": [{{"matcher": "{matcher}", "hooks": ['
    return f'{start}\n  {{"type": "command", "command": "{command}"}}]}}]}}}}'


def _subagent(fields: str) -> str:
    return f"agents/checker.md\n---\nname: checker\n{fields}\n---\nCheck the form."


_GOOD_HOOK = _hook('sh \\"${CLAUDE_PLUGIN_ROOT}/hooks/check.sh\\"')
_ENTRY = '{"name": "forms", "source": "./"}'

MANIFEST_INVALID = _error(
    "manifest-invalid",
    summary="A plugin's manifest is one that its client refuses",
    why="The client's validator or its installer refuses the plugin, with every skill in it.",
    help="Correct the field as the message says.",
    bad=_manifest(', "skills": "skills"'),
    good=_manifest(', "skills": "./skills"'),
)
MARKETPLACE_INVALID = _error(
    "marketplace-invalid",
    summary="A marketplace, or one of its entries, is one that its client refuses",
    why="Nobody can add the marketplace, or install that plugin from it.",
    help="Correct the field as the message says.",
    bad=_marketplace('{"name": "forms", "source": "forms"}'),
    good=_marketplace(_ENTRY),
)
FIELD_UNKNOWN = _warning(
    "manifest-field-unknown",
    summary="Claude Code does not know a field of a manifest",
    why="The field does nothing, and older versions refuse the plugin for it.",
    help="Remove the field, or move it under `metadata`.",
    bad=_manifest(', "category": "office"'),
    good=_manifest(', "keywords": ["office"]'),
    minutes=1,
)
LISTING_POOR = _warning(
    "plugin-listing-poor",
    summary="A plugin has no description, or a name that catalogues refuse",
    why="Users choose a plugin by its description, and claude.ai syncs only kebab-case names.",
    help="Give the plugin a kebab-case `name` and a one-line `description`.",
    bad='.claude-plugin/plugin.json\n{"name": "PDF_Forms"}',
    good=_manifest(),
    minutes=2,
)
LISTING_STALE = _warning(
    "plugin-listing-stale",
    summary="A description miscounts a plugin's parts, or an install command names the wrong thing",
    why="Users choose by the description, and paste the README's command as it stands.",
    help="Correct the text as the message says. A description without numbers cannot go stale.",
    bad='.claude-plugin/plugin.json\n{"name": "forms", "description": "2 skills for PDF forms"}',
    good=_manifest(),
    minutes=1,
)
NEEDS_NEW_CLIENT = _warning(
    "marketplace-needs-new-client",
    summary="A marketplace gives a source in a form that older versions of Claude Code refuse",
    why="Their users cannot add the marketplace at all. A path from `./` works in every version.",
    help="Write each source as a path that starts with `./`.",
    bad=_marketplace('{"name": "forms", "source": "."}'),
    good=_marketplace(_ENTRY),
    minutes=1,
)
PATH_MISSING = _error(
    "manifest-path-missing",
    summary="A manifest or marketplace lists something that is not there",
    why="The install fails, or the plugin loads without that part.",
    help="Correct the path, add the file, or remove the entry.",
    bad=_manifest(', "commands": ["./command/fill.md"]'),
    good=_manifest(', "commands": ["./commands/fill.md"]'),
)
MISPLACED = _warning(
    "plugin-file-misplaced",
    summary="A part of a plugin is not where the client looks for it",
    why="The client passes over it without a message.",
    help="Move it to the place that the message names.",
    bad='.claude-plugin/hooks/hooks.json\n{"hooks": {}}',
    good='hooks/hooks.json\n{"hooks": {}}',
    minutes=2,
)
NOT_LOADED = _warning(
    "component-not-loaded",
    summary="A skill, command, subagent or hook script ships, but nothing loads it",
    why="Claude Code looks one folder deep for skills, and a list in a manifest is complete.",
    help="Add it to the list, or move it to where the client looks.",
    bad="skills/office/invoices/SKILL.md",
    good="skills/invoices/SKILL.md",
    minutes=2,
)
NOT_LISTED = _warning(
    "plugin-not-listed",
    summary="A plugin is missing from the marketplace that lists its neighbours",
    why="Nobody can install it.",
    help="Add an entry for it to `plugins`.",
    bad=_marketplace('{"name": "a", "source": "./plugins/a"}'),
    good=_marketplace(
        '{"name": "a", "source": "./plugins/a"},\n  {"name": "b", "source": "./plugins/b"}'
    ),
    minutes=2,
)
DISAGREE = _warning(
    "manifests-disagree",
    summary="Two files give one plugin different names or versions",
    why="Users are shown one and get the other. Codex refuses to install under another name.",
    help="Give both the same value.",
    bad=_marketplace('{"name": "forms", "source": "./", "version": "2.0.0"}'),
    good=_marketplace(_ENTRY),
    minutes=1,
)
NOT_BUMPED = _warning(
    "version-not-bumped",
    summary="A plugin changed, and its version did not go up",
    why="The version is the key of Claude Code's cache: installed copies never get the change.",
    help="Raise `version`, or remove it so that each commit counts. If you raise it when you "
    'release, set `bump = "at-release"` under [plugins].',
    bad=_manifest(', "version": "1.0.0"'),
    good=_manifest(', "version": "1.0.1"'),
    minutes=1,
)
HOOKS_INVALID = _error(
    "hooks-invalid",
    summary="Hooks do not have the shape that the client reads",
    why="A broken file, or a broken hook that guards permissions, fails the whole load. Any other "
    "broken hook is dropped, which is a warning.",
    help='Write {"hooks": {EVENT: [{"matcher": ..., "hooks": [{"type": ..., ...}]}]}}.',
    bad='hooks/hooks.json\n{"Stop": [{"hooks": [{"type": "command", "command": "date"}]}]}',
    good=_GOOD_HOOK,
)
HOOK_INEFFECTIVE = _warning(
    "hook-ineffective",
    summary="A hook loads, but cannot do what it was written for",
    why="A matcher that fits no tool, a variable that nobody sets and an answer in the wrong form "
    "all fail without a message.",
    help="Correct the hook as the message says.",
    bad=_hook("date", "Bash(git commit *)"),
    good=_hook("date", "Bash"),
)
SERVER_INVALID = _error(
    "mcp-config-invalid",
    summary="An MCP server is declared in a way that the client drops",
    why="The plugin loads without the server's tools.",
    help="A local server needs `command`, with `args` as a list; a remote one, `type` and `url`.",
    bad='.mcp.json\n{"mcpServers": {"pdf": {"url": "https://example.com/mcp"}}}',
    good='.mcp.json\n{"mcpServers": {"pdf": {"type": "http", "url": "https://example.com/mcp"}}}',
)
LAUNCH_BROKEN = _error(
    "launch-path-broken",
    summary="A hook or server starts a file that an installed plugin will not find",
    why="Both start in the user's project, and an install copies only the plugin's folder and "
    "builds nothing. It is a warning unless the file is certainly missing.",
    help="Commit the file inside the plugin, and name it from the plugin's root variable.",
    bad=_hook("sh ./hooks/check.sh"),
    good=_GOOD_HOOK,
)
UNQUOTED = _warning(
    "launch-path-unquoted",
    summary="A hook's shell command does not quote the plugin's root",
    why="The command splits in two for every user with a space in their home folder.",
    help="Put the path in double quotes.",
    bad=_hook("sh ${CLAUDE_PLUGIN_ROOT}/hooks/check.sh"),
    good=_GOOD_HOOK,
    minutes=1,
)
NOT_EXECUTABLE = _warning(
    "launch-not-executable",
    summary="A hook or server runs a file directly, and git stores it without the run bit",
    why="It fails with `Permission denied` on Linux and macOS.",
    help="Run `chmod +x` and `git update-index --chmod=+x` on it, or name its interpreter.",
    bad=_hook('\\"${CLAUDE_PLUGIN_ROOT}/hooks/check.sh\\"'),
    good=_GOOD_HOOK,
    minutes=1,
)
COMPONENT_INVALID = _error(
    "component-invalid",
    summary="A command or subagent has a header that its client cannot use",
    why="Claude Code loads it with every field dropped, its tool limits included, and Gemini CLI "
    "skips it. What the client mends or does without is a warning.",
    help="Start the file with valid YAML, holding a `description`, between two `---` lines.",
    bad=_subagent('description: "Checks" a filled form'),
    good=_subagent("description: Checks a filled form"),
)
COMPONENT_FIELD = _warning(
    "component-field-ignored",
    summary="A field of a command or subagent does not do what it says",
    why="The client ignores it without a message, so a subagent may get every tool.",
    help="Correct the field as the message says.",
    bad=_subagent("description: Checks a filled form\nallowed-tools: Read"),
    good=_subagent("description: Checks a filled form\ntools: Read"),
    minutes=1,
)
OPENAI_YAML = _warning(
    "openai-yaml-invalid",
    summary="Codex cannot use a skill's agents/openai.yaml, or a part of it",
    why="The skill loads without that icon, name or invocation policy.",
    help="Correct the field as the message says.",
    bad="skills/fill/agents/openai.yaml\nallow_implicit_invocation: false",
    good="skills/fill/agents/openai.yaml\npolicy:\n  allow_implicit_invocation: false",
    minutes=2,
)
IGNORED = _warning(
    "file-ignored-by-git",
    summary="Git ignores a file that a skill or plugin needs",
    why="It works on this disk, and for nobody who clones the repository.",
    help="Run `git check-ignore -v` on it, and narrow that pattern or add an exception with `!`.",
    bad=".gitignore\nreferences/",
    good=".gitignore\n/references/",
    minutes=2,
)
LOST_IN_NPM = _warning(
    "lost-in-npm-package",
    summary="The npm package holds a skill or plugin, but not all of its files",
    why="Whoever installs from npm gets instructions that point at nothing.",
    help="List the whole folder under `files`, or narrow the pattern in .npmignore.",
    bad='package.json\n{"name": "forms", "files": ["skills/fill/SKILL.md"]}',
    good='package.json\n{"name": "forms", "files": ["skills"]}',
    minutes=2,
)
