"""One draft for each response that an API operation documents."""

from collections.abc import Iterator, Mapping

from skillguard.features.criteria.criterion import Criterion
from skillguard.features.criteria.proposal import shortened, steps
from skillguard.features.criteria.requirement import Operation

_CALLERS = {
    "401": "an API client that sends no token",
    "403": "an API client whose token does not permit this operation",
    "429": "an API client that has used up its rate limit",
}
_ABSENT_ID = "999999999"


def draft_operation(operation: Operation) -> Iterator[Criterion]:
    """`default` and 5xx responses are left out, since no request is known to cause them."""
    for status, meaning in operation.responses.items():
        if status[:1] in ("2", "3", "4"):
            yield _for_response(operation, status, meaning.rstrip("."))


def _for_response(operation: Operation, status: str, meaning: str) -> Criterion:
    inputs = dict(operation.inputs)
    in_route = [name for name in inputs if f"{{{name}}}" in operation.route]
    others = [name for name in inputs if name not in in_route]
    caller = "an API client with an accepted token" if operation.secured else "an API client"
    given = [_CALLERS.get(status, caller)]
    omitted, unknown = "", ""
    if status == "404" and in_route:
        inputs[in_route[-1]] = _ABSENT_ID
        given.append(f"nothing has the {in_route[-1]} {_ABSENT_ID}")
    elif status in ("400", "422") and others:
        del inputs[others[0]]
        omitted = f" without `{others[0]}`"
    elif status == "400" and in_route and inputs[in_route[-1]].isdecimal():
        inputs[in_route[-1]] = "not-a-number"
    elif status[0] == "2":
        inputs |= operation.optional
        given += [f"the {name} {inputs[name]} exists" for name in in_route]
    elif status not in _CALLERS:
        given.append(f"this holds: {shortened(meaning)}" if meaning else "")
        unknown = f"Which request or state causes status {status}"
    is_negative = status[0] == "4"
    return Criterion(
        f"{operation.method} {operation.route} answers {status}",
        steps(given),
        steps([f"it sends {_request(operation, inputs)}{omitted}"]),
        steps([f"the response has status {status}" + (f" ({shortened(meaning)})" * bool(meaning))]),
        negative=is_negative,
        priority="P2" if is_negative else "P1",
        test_type="api",
        unknowns=(unknown,) if unknown else (),
    )


def _request(operation: Operation, inputs: Mapping[str, str]) -> str:
    route, sent = operation.route, []
    for name, example in inputs.items():
        if f"{{{name}}}" in route:
            route = route.replace(f"{{{name}}}", example.strip('"'))
        else:
            sent.append(f"{name}={example}")
    return f"{operation.method} {route}" + (f" with {', '.join(sent)}" if sent else "")
