"""What each plugin ships."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillguard.core.blocks import Line, Panel, Place, Table, moved
from skillguard.core.presenter import Presenter

if TYPE_CHECKING:
    from skillguard.engine.report_shape import Report
    from skillguard.features.plugins.section import PluginEntry

_HEADERS = ("Plugin", "Client", "Version", "Skills", "Commands", "Subagents", "MCP servers")


class PluginsPresenter(Presenter):
    order = 55

    def suite_panels(self, report: Report) -> list[Panel]:
        shown = [each for each in report.get("plugins", ()) if each.get("change") != "unchanged"]
        if not shown or report["command"] == "lint":
            return []
        title = "Changed plugins" if "base" in report else "Plugins"
        return [Panel(title, [Table(_HEADERS, list(map(_row, shown)))])]


def _row(plugin: PluginEntry) -> list[Line]:
    counts = (plugin["skills"], plugin["commands"], plugin["subagents"], plugin["servers"])
    return [
        Place(plugin["path"], None, plugin["name"]),
        plugin["client"],
        moved(plugin.get("base_version"), plugin.get("version", "none")),
        *map(str, counts),
    ]


PRESENTER = PluginsPresenter()
