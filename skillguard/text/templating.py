"""Loads the bundled Jinja templates. Every template runs sandboxed, since users override them."""

from __future__ import annotations

import os
from functools import cache
from typing import TYPE_CHECKING

from skillguard.core.problems import CannotRun

if TYPE_CHECKING:
    from jinja2 import Environment


def bundled(name: str = "") -> str:
    """The path of a file in templates/: inside the package in a wheel, alongside in a checkout."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    inside = os.path.join(package, "templates")
    folder = inside if os.path.isdir(inside) else os.path.join(package, os.pardir, "templates")
    return os.path.join(folder, name)


def render_template(name: str, /, **values: object) -> str:
    """A bundled template. Those named `*.html.j2` escape their values."""
    return _environment().get_template(name).render(values)


def render_page(name: str, /, script: str | None = None, **values: object) -> str:
    """A template that extends page/shell.html.j2. No script but the bundled `script` may run."""
    import re
    from base64 import b64encode
    from hashlib import sha256

    source = render_template(script) if script else ""
    allowed = f"sha256-{b64encode(sha256(source.encode()).digest()).decode()}"
    page = render_template(name, script=source, script_hash=allowed, **values)
    return re.sub("[\x00-\x08\x0b-\x1f\x7f]", "\ufffd", page)


def render_user_template(path: str, source: str, /, **values: object) -> str:
    """A user's template, which may extend a bundled one."""
    try:
        return _environment().from_string(source).render(values)
    except Exception as error:  # The template is the user's code and can raise anything.
        line = getattr(error, "lineno", None)
        raise CannotRun(
            f"{path}{f':{line}' if line else ''}: the template failed: {error}",
            "Correct it, or remove it to use the bundled one.",
        ) from error


@cache
def _environment() -> Environment:
    from jinja2 import FileSystemLoader, StrictUndefined
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    return ImmutableSandboxedEnvironment(
        loader=FileSystemLoader(bundled()),
        autoescape=lambda name: name is not None and name.endswith(".html.j2"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
