"""Whether what a script imports is shipped with it, or else declared."""

from __future__ import annotations

import posixpath
import re
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from skillguard.core.finding import Finding, quoted
from skillguard.core.skill import ancestry
from skillguard.features.scripts import rules
from skillguard.features.scripts.launch import check_direct_run
from skillguard.features.scripts.shelf import TYPESCRIPT
from skillguard.features.scripts.shipment import RUN_FROM, join

if TYPE_CHECKING:
    from skillguard.features.scripts.facts import Import
    from skillguard.features.scripts.shelf import Script
    from skillguard.features.scripts.shipment import Shipment

_ENDINGS = ("", ".js", ".json", ".ts", ".tsx", ".jsx", ".mjs", ".cjs", "/index.js", "/index.ts")
_BUILT = r"(?:^|/)(?:dist|build|node_modules|\.?venv|generated)/|\.env\b"
# Of versions before and after the one that runs this.
_STANDARD = {*sys.stdlib_module_names, "annotationlib", "compression", "distutils", "imp", "cgi"}
_NODE = """
assert async_hooks buffer bun child_process cluster console constants crypto dgram dns domain
diagnostics_channel events fs http http2 https inspector module net os path perf_hooks process
punycode querystring readline repl stream string_decoder timers tls tty url util v8 vm wasi
worker_threads zlib
"""
# Packages whose name does not hold the name of their module.
_PACKAGES = {
    "PIL": "pillow",
    "bs4": "beautifulsoup",
    "cv2": "opencv",
    "fitz": "pymupdf",
    "sklearn": "scikit-learn",
    "skimage": "scikit-image",
    "skbio": "scikit-bio",
    "sksurv": "scikit-survival",
    "googleapiclient": "google-api-python-client",
    "Crypto": "pycryptodome",
    "attr": "attrs",
    "mpl_toolkits": "matplotlib",
    "pkg_resources": "setuptools",
}
_MANIFESTS = (
    "pyproject.toml",
    "package.json",
    "setup.py",
    "environment.yml",
    "Pipfile",
    "deno.json",
)
_OTHER_SOURCES = ("README.md", "uv.lock", "install.sh", "setup.sh")


def check_imports(script: Script, shipment: Shipment) -> Iterator[Finding]:
    foreign: dict[str, Import] = {}
    for each in shipment.facts(script).imports:
        if target := local_file(script, each, shipment):
            yield from _check_local(script, each, target, shipment)
        elif each.name.startswith("."):
            yield from _check_absent(script, each, shipment)
        elif package := _package(script, each.name, shipment):
            foreign.setdefault(package, each)
    if foreign and not _is_component(script, shipment):
        yield from _check_declared(script, foreign, shipment)


def _is_component(script: Script, shipment: Shipment) -> bool:
    """TypeScript that nothing runs or names, away from `scripts/`, is for the user's project."""
    return (
        script.path.endswith(".ts")
        and not script.shebang
        and set(script.path.split("/")[:-1]).isdisjoint(RUN_FROM)
        and not shipment.is_named(script.path)
    )


def local_file(script: Script, wanted: Import, shipment: Shipment) -> str | None:
    folder = posixpath.dirname(script.path)
    if script.language == "python":
        module = wanted.name.lstrip(".")
        stem = join(folder, "../" * (len(wanted.name) - len(module) - 1) + module.replace(".", "/"))
        places = [f"{stem}/__init__.py", f"{stem}.py"]
    elif wanted.name.startswith("."):
        stem = join(folder, wanted.name.partition("?")[0])
        places = [stem + ending for ending in _ENDINGS] + [re.sub(r"js(x?)$", r"ts\1", stem)]
    else:
        return None
    return next(filter(shipment.tree.lists, places), None)


def is_module(path: str, shipment: Shipment) -> bool:
    """Whether Node.js must load it as an ES module."""
    if not path.endswith(".js"):
        return path.endswith(".mjs")
    manifest = shipment.read_all(shipment.above(path, "package.json")[:1])
    return bool(re.search(r'"type"\s*:\s*"module"', manifest))


def _needs_endings(script: Script, shipment: Shipment) -> bool:
    return "bun" not in script.shebang and is_module(script.path, shipment)


def _check_local(
    script: Script, wanted: Import, target: str, shipment: Shipment
) -> Iterator[Finding]:
    name, plugin = quoted(wanted.name), shipment.plugin_of(script.path)
    other = shipment.script(target)
    is_exact = target.endswith((posixpath.basename(wanted.name), *TYPESCRIPT))
    complaints = []
    if plugin and not target.startswith(plugin + "/"):
        complaints.append(f"{name} lies outside the plugin, so an install leaves it behind")
    elif wanted.way == "run" and other and "chmod " not in script.text:
        yield from check_direct_run(other, script.path, shipment)
    elif wanted.members and other and not target.endswith("__init__.py") and other != script:
        exports = shipment.facts(other).exports
        absent = [] if exports is None else [m for m in wanted.members if m not in (*exports, "*")]
        complaints += [f"{name} defines no {quoted(member)}" for member in absent]
    elif wanted.way == "import" and _needs_endings(script, shipment) and not is_exact:
        complaints.append(f"{name} lacks its file ending, which an ES module must give")
    for complaint in complaints:
        yield rules.MISSING_IMPORT.at(script.path, None, complaint, span=wanted.span)


def _check_absent(script: Script, wanted: Import, shipment: Shipment) -> Iterator[Finding]:
    folder, name = posixpath.dirname(script.path), wanted.name
    if script.language == "python":
        module = name.lstrip(".")
        name = "../" * (len(name) - len(module) - 1) + module.replace(".", "/")
    place = join(folder, name)
    is_behind_link = any(map(shipment.tree.is_link, filter(shipment.tree.lists, ancestry(place))))
    if not (shipment.tree.under(place) or is_behind_link or re.search(_BUILT, name)):
        why = "is not committed" if shipment.tree.exists(place) else "does not exist"
        message = (
            f"{quoted(wanted.name)} {why}, and {quoted(posixpath.basename(script.path))} needs it"
        )
        yield rules.MISSING_IMPORT.at(script.path, None, message, key=wanted.name, span=wanted.span)


def _package(script: Script, name: str, shipment: Shipment) -> str | None:
    """What has to be installed for an import, if anything."""
    if script.language == "python":
        top = name.partition(".")[0]
        return None if top in _STANDARD or _is_ours(top, script, shipment) else top
    package = re.match(r"(?:@[\w.-]+/)?[\w.-]+(?=/|$)", name)
    # Bun installs what a script imports.
    if not package or package[0] in _NODE.split() or "bun" in script.shebang:
        return None
    return package[0]


def _is_ours(module: str, script: Script, shipment: Shipment) -> bool:
    """A script may put any folder on its path, but a skill called `docx` is not that package."""
    home = shipment.plugin_of(script.path) or shipment.home_of(script.path) or ""
    near = (path for path in shipment.tree.under(home) if path.endswith(".py"))
    return (
        f"{module}.py" in shipment.by_name
        or any(f"/{module}/" in path[len(shipment.skill_of(path) or "") :] for path in near)
        or any(
            f"/{p}".endswith(f"/{module}/__init__.py")
            for p in shipment.by_name.get("__init__.py", ())
        )
    )


def inline_metadata(script: Script) -> str:
    block = re.search(r"(?m)^# /// script\n(?:#.*\n)+?# ///$", script.text)
    return block[0] if block else ""


def declarations(script: Script, shipment: Shipment) -> str:
    """Every text in which its author may have said what it needs."""
    path, home = script.path, shipment.home_of(script.path) or ""
    lists = [p for p in shipment.tree.under(home) if re.search(r"requirements[^/]*\.txt$", p)]
    files = lists + shipment.above(path, "requirements.txt", *_MANIFESTS, *_OTHER_SOURCES)
    hints = _install_hints(script.text)
    return "\n".join(
        [shipment.prose(home), shipment.read_all(files), inline_metadata(script), *hints]
    )


def _install_hints(text: str) -> Iterator[str]:
    """Each line that speaks of installing, and up to six more of its paragraph."""
    text, end = text.lower(), 0
    for word in re.finditer(r"install|requires|requirements|dependenc|--with", text):
        if word.start() >= end:
            start = text.rfind("\n", 0, word.start()) + 1
            paragraph = re.compile(r".*(?:\n.*\S.*){0,6}").match(text, start)
            end = paragraph.end() if paragraph else end
            lines = text[start:end].split("\n")
            yield from (
                line
                for line in lines
                if not line.lstrip().startswith(("import ", "from ", "const "))
            )


def _check_declared(
    script: Script, foreign: dict[str, Import], shipment: Shipment
) -> Iterator[Finding]:
    declared = declarations(script, shipment).lower().replace("_", "-")
    for package, wanted in foreign.items():
        names = {package.lower().replace("_", "-"), _PACKAGES.get(package, package)}
        if not any(name in declared for name in names):
            message = f"{quoted(package)} is imported, but nothing ships or declares it"
            yield rules.UNDECLARED.at(script.path, None, message, span=wanted.span)
