"""No setting can loosen the gate unseen."""

from typing import get_args, get_origin

import pytest

from skillguard.engine.settings_parser import table_names, table_type

SETTINGS = [(table, field) for table in table_names() for field in table_type(table)._fields]


def hint_and_option(table, field):
    return get_args(table_type(table).__annotations__[field])[:2]


@pytest.mark.parametrize(("table", "field"), SETTINGS)
def test_every_setting_says_which_way_it_loosens(table, field):
    hint, option = hint_and_option(table, field)
    fitting = {"unchanged", "no-effect"}
    if get_origin(hint) is tuple:
        fitting |= {"more", "fewer", "narrower"}
    elif {hint, *get_args(hint)} & {int, float, bool}:
        fitting |= {"higher", "lower"}
    assert option.stricter in fitting, f"give Option(..., stricter=) one of {sorted(fitting)}"
