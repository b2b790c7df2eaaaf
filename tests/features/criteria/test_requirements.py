import pytest

from skillguard.features.criteria.drafts import draft
from skillguard.features.criteria.read.openapi import read_openapi
from skillguard.features.criteria.read.prose import read_prose
from skillguard.features.criteria.settings import CriteriaSettings
from skillguard.features.criteria.tagging import Vocabulary
from skillguard.files.documents import parse_document

DOCUMENT = """\
---
version: 2.1
---
# Shop requirements

The words MUST and SHOULD are to be interpreted as in RFC 2119. Shops are popular. A cart must
hold at most 50 items. Should carts ever need to expire?

## Features

- Saved carts for returning customers
  - kept for 30 days
- ~~Gift cards must be accepted at checkout~~

The receipt must show:
- the order number
- the tax paid

| ID | As a | I want to | So that | Priority |
|---|---|---|---|---|
| US-1 | customer | Reorder a past order | I save time | Must have |

### FR-9: Refunds

**Priority:** high

Refunds go to the original card.

```
The code must not count.
```

## Milestones

- Launch must happen in May

**Out of scope**

- The shop must ship to the moon
"""
API = """\
openapi: 3.0.3
info: {version: 1.4.0}
security: [{key: []}]
paths:
  /orders/{id}:
    parameters: [{name: id, in: path, schema: {type: integer, example: 7}}]
    put:
      summary: Replace an order
      tags: [orders]
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}}
      responses:
        200: {description: Replaced}
        400: {description: Bad order}
        401: {$ref: '#/components/responses/Loop'}
        404: {description: No such order}
        500: {description: Fault}
components:
  responses: {Loop: {$ref: '#/components/responses/Loop'}}
  schemas:
    Order:
      allOf: [{required: [size], properties: {size: {enum: [S, M]}}}]
      properties: {parent: {$ref: '#/components/schemas/Order'}}
"""


def only(text):
    (requirement,) = read_prose(text, "a.md")
    return requirement


def test_markdown_gives_each_requirement_and_nothing_else():
    found = read_prose(DOCUMENT, "prd.md")
    assert [(one.line, one.type, one.text) for one in found] == [
        (6, "requirement", "A cart must hold at most 50 items."),
        (11, "prd", "Saved carts for returning customers: kept for 30 days"),
        (16, "requirement", "The receipt must show the order number"),
        (17, "requirement", "The receipt must show the tax paid"),
        (21, "user_story", "As a customer I want to reorder a past order so that I save time"),
        (23, "requirement", "Refunds: Refunds go to the original card."),
    ]
    assert [one.id for one in found[-2:]] == ["US-1", "FR-9"]
    assert {one.version for one in found} == {"2.1"}


def test_plain_text_has_numbered_headings_and_one_requirement_a_line():
    text = "3.1 Billing\n\n    REQ-1 Bills go out monthly.\n    REQ-2 Each names <the payer>.\n"
    assert [(one.id, one.line, one.heading, one.text) for one in read_prose(text, "a.txt")] == [
        ("REQ-1", 3, "Billing", "Bills go out monthly."),
        ("REQ-2", 4, "Billing", "Each names <the payer>."),
    ]


def test_id_and_hash_survive_layout_but_not_a_change_of_meaning():
    first = only("Latency must be < 5 ms.")
    moved = only("# New\n\nIntro.\n\n- Latency **must** be\n  < 5 ms")
    assert (moved.id, moved.hash) == (first.id, first.hash)
    assert only("Latency must be > 5 ms.").hash != first.hash
    assert only("The café must be open.").hash == only("The cafe\u0301 must be open.").hash


def test_each_documented_response_of_an_operation_gets_a_draft():
    (requirement,) = read_openapi(parse_document(API, "api.yaml"))
    assert (requirement.id, requirement.line, requirement.version) == ("PUT-orders-id", 7, "1.4.0")
    scenarios = draft(requirement).scenarios
    assert [(one.when[0].text, one.negative) for one in scenarios] == [
        ('it sends PUT /orders/7 with size="S"', False),
        ("it sends PUT /orders/7 without `size`", True),
        ('it sends PUT /orders/7 with size="S"', True),
        ('it sends PUT /orders/999999999 with size="S"', True),
    ]
    assert scenarios[2].given[0].text == "an API client that sends no token"


@pytest.mark.parametrize(
    ("text", "when"),
    [
        ("If the card expires, the system must email the owner.", "the card expires"),
        ("WHEN the card expires THE system SHALL email the owner", "the card expires"),
        ("The system must email the owner when the card expires.", "the card expires"),
        ("Given a cart, when she pays, then it empties.", "she pays"),
        ("As an admin, I want to ban my users so that spam stops.", "they ban their users"),
        ("Guests must not be able to post.", "they try to post"),
        ("The log must name the domain, if any.", None),
    ],
)
def test_drafts_from_a_sentence(text, when):
    assert next((one.when[0].text for one in draft(only(text)).scenarios), None) == when


@pytest.mark.parametrize(
    ("text", "tags", "group"),
    [
        ("An admin user must log in with SSO.", ("admin", "auth"), "authentication"),
        ("A guest must be able to download a CSV.", ("anonymous", "export"), "data"),
        ("Search latency must be low in Safari.", ("search", "performance", "webkit"), "non-"),
        ("# Partners\nA webhook must fire at once.", ("partners",), "integrations"),
        ("# Books\nAuthors must have access to books.", ("books",), "core"),
    ],
)
def test_tags_and_groups(text, tags, group):
    vocabulary, requirement = Vocabulary(CriteriaSettings()), only(text)
    names = vocabulary.of_requirement(requirement).names
    assert names in (tags, ("standard-user", *tags))
    assert vocabulary.group_of(requirement).startswith(group)


def test_a_vocabulary_of_your_own():
    settings = CriteriaSettings(personas=("clerk", "nurse"), areas=("billing: invoice",))
    tags = Vocabulary(settings).of_requirement(only("Nurses must see all invoices."))
    assert tags.names == ("nurse", "billing")
