"""Drafts a skill's queries by asking a model."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from skillguard.clients.models.chat import ChatRequest, prompt
from skillguard.clients.models.json_reply import extract_json
from skillguard.clients.models.models import Asker
from skillguard.core.skill import Skill
from skillguard.features.triggers.drafting.suggest import STYLES, Draft
from skillguard.features.triggers.listing import listed
from skillguard.text.templating import render_template

MODEL_TAG = "model-drafted"
# Whether each kind should fire, and its tag.
_KINDS = {
    **{style: (True, style) for style in STYLES},
    "near_miss": (False, "near-miss"),
    "edge_trigger": (True, "edge"),
    "edge_no_trigger": (False, "edge"),
}
_MOST_OF_A_KIND = 15
_SCHEMA = {
    "type": "object",
    "properties": {kind: {"type": "array", "items": {"type": "string"}} for kind in _KINDS},
    "required": list(_KINDS),
    "additionalProperties": False,
}


def draft_with_model(
    asker: Asker, skill: Skill, neighbours: Sequence[Skill], known: Sequence[str]
) -> list[Draft]:
    """Empty if two replies in a row lack either queries that fire or queries that do not."""
    text = render_template(
        "prompts/draft_queries.j2",
        skill=listed(skill),
        body=skill.body.strip()[:1500],
        neighbours=[listed(other) for other in neighbours],
        known=[" ".join(query.split())[:200] for query in known[:40]],
    )
    request = ChatRequest(prompt(text), parameters={"max_tokens": 4096, "json": _SCHEMA})
    for run in (1, 2):
        reply = asker.ask_as_is(request._replace(run=run))
        found = extract_json(reply.text)
        drafts = list(_drafts(found.value, asker.model)) if found else []
        if reply.finish == "length":
            drafts = drafts[:-1]  # The last one may stop in mid-sentence.
        if len({draft.expected for draft in drafts}) == 2:
            return drafts
    return []


def _drafts(answer: Mapping[str, Any], model: str) -> Iterator[Draft]:
    for key, texts in answer.items():
        kind = key.lower().replace("-", "_")
        if kind not in _KINDS or not isinstance(texts, list):
            continue
        expected, tag = _KINDS[kind]
        for item in texts[:_MOST_OF_A_KIND]:
            text = item.get("query") if isinstance(item, dict) else item
            if isinstance(text, str) and text.strip():
                note = f"drafted by {model}"
                yield Draft(text.strip(), expected, (tag, MODEL_TAG), note, tag == "edge")
