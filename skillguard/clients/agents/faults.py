"""Tells a failure of the harness from a result."""

import re

from skillguard.clients.agents.adapter import Meter
from skillguard.clients.agents.child import Ended
from skillguard.clients.agents.find import Agent
from skillguard.clients.agents.job import Fault
from skillguard.clients.agents.relay import Relay
from skillguard.clients.redaction import redact
from skillguard.core.finding import quoted

_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-9;?]{0,32}[A-Za-z]")
_BUSY = re.compile(r"overloaded|(?:rate|usage).?limit|quota|\b(?:429|503|529)\b", re.IGNORECASE)
_LOGGED_OUT = re.compile(
    r"\b40[13]\b|not logged in|/login|unauthori[sz]ed|authenticat|auth method|api.?key",
    re.IGNORECASE,
)
_TRY_BY_HAND = "Run the client by hand to see that it works."


def fault_of(agent: Agent, ended: Ended, meter: Meter, relay: Relay | None) -> Fault | None:
    name, status = agent.title, relay.status if relay else 200
    has_failed = not meter.stopped_by and (meter.error or ended.status or not meter.ended)
    said = last_words(meter.error or (ended.errors if ended.status else "")) if has_failed else ""
    saying = f", saying {quoted(said, 300)}" if said else ""
    if status in (401, 403) or (status == 200 and _LOGGED_OUT.search(said)):
        return Fault("login", f"{name} is not logged in{saying}", agent.adapter.login_remedy)
    if status in (429, 503, 529) or _BUSY.search(said):
        cause = f"{name} met a rate limit, or its model is overloaded{saying}"
        return Fault("rate-limit", cause, "Try again later, or with fewer runs at once.")
    if relay and relay.unreachable:
        cause = f"{name} could not reach its model: {relay.unreachable}"
        return Fault("client", cause, "Check the network, and --base-url.")
    if meter.cut_off or (relay and relay.cut_off):
        cause = f"a reply of the model in {name} was cut off or filtered"
        return Fault("cut-off", cause, "Try again, or use another model.")
    if meter.refused:
        cause = f"{name} refused permission for {', '.join(sorted(set(meter.refused)))}"
        return Fault("permission", cause, "Check the client's managed settings and policies.")
    if meter.fault:
        return meter.fault
    if status != 200:
        cause = f"the model of {name} answered with HTTP {status}{saying}"
        return Fault("client", cause, "Check --model and --base-url, or try again later.")
    if ended.timed_out and not meter.turns:
        return Fault("client", f"{name} gave no reply in {ended.seconds:.0f} s", _TRY_BY_HAND)
    if not has_failed:
        return None
    if meter.error:
        return Fault("client", f"{name} failed{saying}", _TRY_BY_HAND)
    how = (
        f"ended with status {ended.status}" if ended.status else "stopped before the end of its run"
    )
    return Fault("client", f"{name} {how}{saying}", _TRY_BY_HAND)


def last_words(text: str) -> str:
    return redact(without_colours(text)).strip()[-300:]


def without_colours(text: str) -> str:
    return _ESCAPE_SEQUENCE.sub("", text)
