"""The flags that choose a model, shared by every command that can record."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from skillguard.clients.models.providers import PROVIDERS, Options, create, summary
from skillguard.core.problems import CannotRun
from skillguard.files.console import tell
from skillguard.text.words import plural

if TYPE_CHECKING:
    from collections import Counter

    from skillguard.clients.models.chat import Finish
    from skillguard.clients.models.models import Models
    from skillguard.clients.models.provider import Provider

_UNFINISHED: tuple[tuple[Finish, str, str], ...] = (
    ("length", "cut off", "Try --parameter max_tokens=32000, or a lower --reasoning-effort."),
    ("refusal", "refused or filtered", "If it stays so, use another model or host."),
)


def add_model_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("models", "No model is called unless you ask.").add_argument
    add("--record", action="store_true", help="ask a model for the answers that are missing")
    add(
        "--model",
        action="append",
        metavar="NAME",
        help="NAME or PROVIDER:NAME; give it again for several judges",
    )
    add(
        "--provider",
        choices=PROVIDERS,
        metavar="NAME",
        help=f"{summary()} (default: anthropic for claude-*, otherwise openai)",
    )
    add("--base-url", metavar="URL", help="the endpoint, such as http://localhost:11434/v1")
    add("--command", dest="model_command", metavar="COMMAND", help="an agent's own CLI to run")
    add("--reasoning-effort", metavar="LEVEL", help="how hard the model thinks, such as low")
    add(
        "--parameter",
        action="append",
        type=_parameter,
        metavar="NAME=VALUE",
        help="send this with each request, such as max_tokens=32000; VALUE is JSON or text",
    )
    add("--runs", type=positive, metavar="N", help="how many times to ask each question")
    add("--dry-run", action="store_true", help="count the calls, and make none")
    add("--max-calls", type=positive, metavar="N", help="stop after this many calls")
    add("--concurrency", type=positive, default=4, metavar="N", help="calls at once (default: 4)")
    add("--call-timeout", type=positive, default=300, metavar="SECONDS", help="default: 300")


def names_a_model(arguments: argparse.Namespace) -> bool:
    return bool(arguments.model or arguments.provider or arguments.model_command)


@contextmanager
def models_from(arguments: argparse.Namespace, *, live: bool | None = None) -> Iterator[Models]:
    """Replays, unless --record or --dry-run is given or `live` is true.

    Progress and the count of calls go to standard error.
    """
    from skillguard.clients.models.calls import RESUME, Limits
    from skillguard.clients.models.models import Models

    if not (arguments.dry_run or (arguments.record if live is None else live)):
        only = [one.model for one in providers_from(arguments)] if arguments.model else []
        yield Models(only=only, runs=arguments.runs)
        return
    fixed_cap = "max_tokens" in _parameters(arguments) or getattr(arguments, "max_tokens", None)
    limits = Limits(
        arguments.dry_run, arguments.max_calls, arguments.concurrency, fixed_cap=bool(fixed_cap)
    )
    with _progress_display() as progress:
        models = Models(providers_from(arguments), limits, progress, runs=arguments.runs)
        try:
            yield models
        except KeyboardInterrupt:
            tell(RESUME)
            raise
        finally:
            for note in (*sorted(models.calls.notes), *_unfinished_notes(models.calls.unfinished)):
                tell(note)
    if limits.dry_run:
        tell(f"Dry run: {plural(models.calls.planned, 'call')} needed, none made.")
    else:
        tell(f"Made {plural(models.calls.answered, 'call')} to {', '.join(models.names)}.")


def _unfinished_notes(counts: Counter[Finish]) -> Iterator[str]:
    for finish, what, remedy in _UNFINISHED:
        if count := counts[finish]:
            yield (
                f"No answer to {plural(count, 'request')}: the reply was {what}. That counts "
                f"against no skill or tool, and the next recording asks again. {remedy}"
            )


def providers_from(arguments: argparse.Namespace) -> list[Provider]:
    """Nothing is contacted or started until the first call."""
    if arguments.base_url:
        check_url(arguments.base_url)
    providers = [_provider(name, arguments) for name in dict.fromkeys(arguments.model or [""])]
    if len({provider.model for provider in providers}) < len(providers):
        raise CannotRun("two --model flags name the same model", "Give each model once.")
    return providers


def _provider(written: str, arguments: argparse.Namespace) -> Provider:
    prefix, name = _split(written)
    kind = prefix or arguments.provider or ("command" if arguments.model_command else None)
    kind = kind or (
        "anthropic" if name.startswith("claude-") and not arguments.base_url else "openai"
    )
    command, timeout = arguments.model_command, arguments.call_timeout
    return create(Options(kind, name, arguments.base_url, command, timeout, _parameters(arguments)))


def _parameters(arguments: argparse.Namespace) -> dict[str, Any]:
    effort = {"reasoning_effort": arguments.reasoning_effort} if arguments.reasoning_effort else {}
    return effort | dict(arguments.parameter or ())


def _parameter(text: str) -> tuple[str, Any]:
    import json

    name, equals, value = text.partition("=")
    if not (name and equals):
        raise argparse.ArgumentTypeError("write it as NAME=VALUE")
    if name in ("model", "messages", "input", "tools", "system", "stream"):
        raise argparse.ArgumentTypeError(f"skillguard sets `{name}` itself")
    if name in ("max_tokens", "max_completion_tokens", "max_output_tokens"):
        return "max_tokens", positive(value)
    try:
        return name, json.loads(value, parse_constant=str)
    except (ValueError, RecursionError):
        return name, value


def _split(written: str) -> tuple[str | None, str]:
    """Ollama's names have colons of their own, as in llama3.2:3b."""
    prefix, colon, name = written.partition(":")
    return (prefix, name) if colon and prefix in PROVIDERS else (None, written)


def check_url(url: str) -> None:
    from urllib.parse import urlsplit

    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not (usable and url.isprintable()):
        raise CannotRun("--base-url is not an HTTP address", "Write it as http://HOST:PORT/v1.")


@contextmanager
def _progress_display() -> Iterator[Callable[[int, int], None]]:
    from importlib.util import find_spec

    if not (sys.stderr.isatty() and find_spec("rich")):
        yield _progress_lines()
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    with bar:
        task = bar.add_task("Asking", visible=False)
        yield lambda done, total: bar.update(task, completed=done, total=total, visible=True)


def _progress_lines() -> Callable[[int, int], None]:
    """For logs: a line now and then."""
    from time import monotonic

    shown = monotonic()

    def show(done: int, total: int) -> None:
        nonlocal shown
        if monotonic() - shown >= 15:
            shown = monotonic()
            tell(f"{done:,} of {plural(total, 'call')} answered")

    return show


def positive(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1 up")
    return int(text)
