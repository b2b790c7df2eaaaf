"""The failures that skillguard expects, and explains without a traceback."""


class CannotRun(Exception):
    """The command cannot go on: exit status 2."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"{cause}. {remedy}")
        self.cause = cause
        self.remedy = remedy


class BadFile(Exception):
    """One file cannot be used. It becomes a finding, and the other files are still checked."""

    def __init__(self, path: str, cause: str, remedy: str, line: int | None = None) -> None:
        super().__init__(f"{path}{f':{line}' if line else ''}: {cause}. {remedy}")
        self.path = path
        self.cause = cause
        self.remedy = remedy
        self.line = line


class MissingExtra(CannotRun):
    def __init__(self, purpose: str, extra: str) -> None:
        super().__init__(
            f"{purpose} needs the '{extra}' extra",
            f'Run: pip install ".[{extra}]" in a clone of skillguard',
        )
