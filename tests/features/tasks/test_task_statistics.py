import itertools
import random

import pytest

from skillguard.features.tasks.statistics import chance_of_fall, compare, interval


def test_few_tasks_tell_nothing_however_they_move():
    assert compare([])["effect"] == "not-measured"
    four = compare([-1.0] * 4)
    assert (four["effect"], four["interval"], four["p"]) == ("too-few", None, 0.0625)
    assert [compare([step] * 5)["effect"] for step in (1, -1, 0)] == ["better", "worse", "unclear"]


def test_the_interval_is_students_with_one_more_task_that_did_not_move():
    for count, t in ((5, 2.776445), (8, 2.364624), (40, 2.022691)):  # Student's 97.5th percentile.
        values = [0.1 + 0.02 * (at % 5) for at in range(count)]
        centre = sum(values) / count
        variance = sum((value - centre) ** 2 for value in [*values, 0]) / (count - 1)
        margin = t * (variance / count) ** 0.5
        assert interval(values) == pytest.approx([centre - margin, centre + margin], abs=1e-4)


def test_the_chance_of_a_fall_counts_every_way_to_flip_the_signs():
    chance = random.Random(1)
    for _ in range(20):
        moves = [chance.randint(-4, 3) / 4 for _ in range(7)]
        flips = itertools.product(*((move, -move) for move in moves))
        wanted = sum(sum(flipped) <= sum(moves) for flipped in flips) / 2**7
        assert chance_of_fall(moves) == pytest.approx(wanted)


@pytest.mark.parametrize("tasks", [5, 12, 40])
def test_chance_alone_seldom_blocks_or_shows_a_lift(tasks):
    chance, blocked, shown, trials = random.Random(tasks), 0, 0, 300

    def passed(rate):
        return sum(chance.random() < rate for _ in range(3)) / 3

    for _ in range(trials):
        found = compare(
            [passed(rate) - passed(rate) for rate in (chance.random() for _ in range(tasks))]
        )
        blocked += found["p"] < 0.05
        shown += found["effect"] != "unclear"
    assert blocked / trials <= 0.07
    assert shown / trials <= 0.08
