"""Loads the catalogue in each client."""

from collections.abc import Sequence

from skillguard.clients.agents.find import Agent, chosen_agents
from skillguard.clients.agents.probe import probing
from skillguard.core.finding import Finding, Gap
from skillguard.core.measurement import Checked, Evidence, Measurement
from skillguard.features.loading import judge
from skillguard.features.loading.install import Installation, Installed, Seen
from skillguard.features.loading.plan import Round, is_in_scope, plan_rounds, remote_marketplaces
from skillguard.features.loading.section import ClientEntry, LoadEntry
from skillguard.workspace.change import Change
from skillguard.workspace.stage import Stage
from skillguard.workspace.workspace import Workspace

_Result = tuple[list[Seen], list[Installed]]


class LoadingStage(Stage):
    def __init__(self, names: Sequence[str] | None, model: str = "", seconds: float = 60) -> None:
        self._names = names
        self._model = model
        self._seconds = seconds
        self._done: list[tuple[str, Round, _Result]] = []
        """A change that leaves a round as it was costs no second start."""

    def measure(self, workspace: Workspace) -> Measurement:
        loads: dict[str, list[LoadEntry]] = {path: [] for path in workspace.skill_paths}
        findings: list[Finding] = []
        clients, remote = [], set()
        for agent in chosen_agents(self._names):
            clients.append(self._load(agent, workspace, loads, findings))
            remote.update(remote_marketplaces(workspace, agent.adapter))
        unread = tuple(path for path, entries in loads.items() if not entries)
        gaps = [
            Gap(
                "loading",
                "a SKILL.md that cannot be read, so no client got it",
                "skillguard lint",
                unread,
            ),
            Gap(
                "loading-remote",
                "plugins that lie elsewhere, which were not installed",
                "",
                tuple(sorted(remote)),
                subject="marketplace",
                blocks_when_strict=False,
                advice="Run `skillguard load` where they are.",
            ),
        ]
        return Measurement(
            findings,
            {path: {"loads": entries} for path, entries in loads.items()},
            {"clients": clients},
            [gap for gap in gaps if gap.paths],
            evidence=[
                Evidence("listing", path, entry["agent"], skill=path, is_test=False)
                for path, entries in loads.items()
                for entry in entries
            ],
            checked=[Checked({"clients"})],
        )

    def measure_change(self, change: Change) -> Measurement:
        head, base = self.measure(change.head), self.measure(change.base)
        for path, sections in head.skills.items():
            earlier = base.skills.get(change.base_path(path) or "", {}).get("loads", [])
            for entry, before in zip(sections["loads"], earlier, strict=False):
                entry["base_state"] = before["state"]
                if before["description"] != entry["description"]:
                    entry["base_description"] = before["description"]
        return head.against(base)

    def _load(
        self,
        agent: Agent,
        workspace: Workspace,
        loads: dict[str, list[LoadEntry]],
        findings: list[Finding],
    ) -> ClientEntry:
        seen, installed = self._ask(agent, workspace)
        refused = [one.package for one in installed if one.refusal]
        bare = []
        # A skill that several plugins ship is judged by the one that shows the most of it.
        ranked = sorted(seen, key=lambda one: len(one.listed.description) if one.listed else -1)
        for path, one in sorted({one.slot.skill: one for one in ranked}.items()):
            if path not in loads:
                continue
            skill = workspace.skill(path)
            entry = judge.load_entry(agent, workspace.tree, skill, one)
            loads[path].append(entry)
            if one.package in refused:
                entry["complaint"] = "its plugin does not install"
            else:
                findings += judge.skill_findings(agent, skill, one, entry)
            if entry["state"] == "over-budget":
                bare.append(skill)
        if bare:
            are_listed = all(loads[skill.path][-1]["listed"] for skill in bare)
            findings.append(judge.overflow_finding(agent, bare, len(installed), are_listed))
        installed = [one for one in installed if is_in_scope(workspace, one.package)]
        findings += (found for one in installed for found in judge.plugin_findings(agent, one))
        return {
            "agent": agent.name,
            "version": agent.version,
            "evidence": "measured",
            "plugins": [
                {
                    "name": one.package.name,
                    "path": one.package.path,
                    "installed": not one.refusal,
                    "complaint": one.refusal or one.complaint,
                }
                for one in installed
            ],
        }

    def _ask(self, agent: Agent, workspace: Workspace) -> _Result:
        seen: list[Seen] = []
        installed: list[Installed] = []
        for planned in plan_rounds(workspace, agent.adapter):
            known = (result for *key, result in self._done if key == [agent.name, planned])
            if (result := next(known, None)) is None:
                with probing(agent, self._model, self._seconds) as probe:
                    result = Installation(probe, agent.adapter, planned).carry_out()
                self._done.append((agent.name, planned, result))
            seen += result[0]
            installed += result[1]
        return seen, installed
