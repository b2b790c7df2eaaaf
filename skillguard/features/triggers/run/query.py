"""Puts one query to every skill."""

from skillguard.core.finding import Finding, invalid_file
from skillguard.core.measurement import Measurement
from skillguard.core.problems import BadFile
from skillguard.core.skill import Skill
from skillguard.features.triggers.run.routers import Routing
from skillguard.features.triggers.section import MatchEntry
from skillguard.workspace.change import Change
from skillguard.workspace.stage import Stage
from skillguard.workspace.workspace import Workspace

_NEAR_MISSES = 5


class RouteStage(Stage):
    def __init__(self, query: str) -> None:
        self.query = query

    def measure(self, workspace: Workspace) -> Measurement:
        routing = Routing(workspace)
        findings: list[Finding] = []
        matches = []
        for skill in workspace.skills:
            try:
                matches.append(self._match(routing, skill, routing.router_name(skill)))
            except BadFile as problem:
                findings.append(invalid_file(problem, skill.path))
        matches.sort(key=lambda match: (-match["score"], -len(match["because"]), match["path"]))
        fired = [match for match in matches if match["fired"]]
        near = [match for match in matches if match["because"] and not match["fired"]]
        shown = fired + near[:_NEAR_MISSES]
        return Measurement(findings, sections={"route": {"query": self.query, "matches": shown}})

    def measure_change(self, change: Change) -> Measurement:
        return self.measure(change.head)

    def _match(self, routing: Routing, skill: Skill, name: str) -> MatchEntry:
        router = routing.router(name)
        ask = routing.keyword.alone if name == "keyword" else router.answer
        answer = ask(skill.path, self.query)
        if answer.state != "fresh":
            return self._match(routing, skill, "lexical")
        because = answer.because
        if name != "keyword":
            because = routing.index.matched_words(skill.path, self.query)
        match: MatchEntry = {
            "name": skill.name,
            "path": skill.path,
            "router": name,
            "evidence": router.evidence,
            "fired": answer.fired,
            "score": round(answer.score, 4),
            "because": list(because),
        }
        if answer.suppressed_by:
            match["suppressed_by"] = answer.suppressed_by
        if answer.winner:
            match["outmatched_by"] = routing.name_of(answer.winner)
        return match
