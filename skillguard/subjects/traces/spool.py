"""Records kept on disk, for formats in which a later record reorders or undoes earlier ones."""

import json
import weakref
from collections.abc import Iterator
from typing import Any


class Spool:
    def __init__(self) -> None:
        import sqlite3

        # With no name, the database is private and temporary, and spills to disk as it grows.
        # It is closed by whichever thread happens to collect the garbage.
        self._database = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._database.close)
        self._database.executescript(
            "CREATE TABLE records (key TEXT UNIQUE, rank INTEGER, value TEXT);"
            "CREATE INDEX by_rank ON records (rank);"
        )

    def put(self, value: object, key: str | None = None, rank: int = 0) -> None:
        """A value with a key that was seen before takes the earlier one's place."""
        self._database.execute(
            "INSERT INTO records VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET value = excluded.value",
            (ascii(key) if key else None, max(0, min(rank, 2**63 - 1)), json.dumps(value)),
        )

    def drop_from(self, key: str | None) -> None:
        """Forget that record and all later ones; everything, if there is no such record."""
        self._database.execute(
            "DELETE FROM records"
            " WHERE rowid >= coalesce((SELECT rowid FROM records WHERE key = ?), 0)",
            (ascii(key),),
        )

    def __iter__(self) -> Iterator[Any]:
        for (value,) in self._database.execute("SELECT value FROM records ORDER BY rank, rowid"):
            yield json.loads(value)
