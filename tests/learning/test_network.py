"""The network's gradient against finite differences, and its running sums against fresh ones."""

import numpy as np
import pytest

import playtable
from playtable.engine.internals import runtime_of
from playtable.learning.encoding import Encoding, aligned, flat
from playtable.learning.inputs import CENSUS_COLUMNS, Decision
from playtable.learning.model import Model
from playtable.learning.network import Network, first_decision
from tests.learning.games import Herd

STEPS = 4


@pytest.fixture(scope="module")
def encoding():
    return Encoding.of(playtable.load(Herd, engine="interpreted"))


def evaluated(encoding, model, census=None, is_afresh=False):
    """Play a fixed game, and return the network, its tape and the decisions."""
    runner, network, decisions = runtime_of(encoding.game).runner(), Network(), []
    game, (indexes, tape) = runner.enter(None), encoding.workspace(runner, 100_000)
    network.configure(*model.tables.packed(encoding))
    game.prepare(1)
    game.begin()
    for step in range(STEPS):
        at = decisions[-1].end if decisions else first_decision(2, encoding.entities.count)
        decisions.append(decision := Decision())
        count = network.reader.list_actions(game, game.seat(), decision)
        network.reader.find_keys(decision)
        network.reader.observe(game, decision.seat, indexes, tape)
        if census is not None:
            network.reader.count_strangers(flat(census))
        if is_afresh:
            network.reader.forget()
        network.evaluate(decision, flat(model.weights), tape, at)
        game.advance(decision.seat, decision.actions[step * 5 % count])
    return network, tape, decisions


@pytest.fixture(scope="module")
def model(encoding):
    rng, census = np.random.default_rng(1), np.zeros((len(encoding.features), CENSUS_COLUMNS), np.float32)
    evaluated(encoding, blank := Model.blank(encoding, rng), census)
    model = blank.admitting(encoding, census, STEPS, rng)
    model.weights[:] += rng.normal(0, 0.05, len(model.weights))
    return model


def outputs(decisions):
    return np.concatenate([[*each.log_chances, *each.values] for each in decisions])


def test_keeping_up_with_changes_gives_what_starting_afresh_does(encoding, model):
    kept_up, afresh = (evaluated(encoding, model, is_afresh=each)[2] for each in (False, True))
    assert [each.is_first for each in kept_up] == [True, True, *[False] * (STEPS - 2)]
    assert outputs(kept_up) == pytest.approx(outputs(afresh), abs=1e-4)


def test_the_gradient_is_that_of_finite_differences_in_every_group_of_rows(encoding, model):
    def loss(weights):
        decisions = evaluated(encoding, Model(model.tables, weights))[2]
        return sum(sum(each.values) - each.log_chances[0] for each in decisions)

    network, tape, decisions = evaluated(encoding, model)
    gradient = aligned(model.tables.size)
    for each in reversed(decisions):
        errors = [each.chances[0] - 1, *each.chances[1:]]
        network.backward(each, errors, [1.0, 1.0], flat(model.weights), flat(gradient), tape)
    for matrix, names in enumerate([encoding.wide_rows, encoding.narrow_rows]):
        groups = [name.split()[0] for name in names] + ["admitted"] * (
            len(model.matrices[matrix]) - len(names)
        )
        for group in dict.fromkeys(groups):
            direction, rows = np.zeros_like(gradient), np.array(groups) == group
            model.tables.split(direction)[matrix][rows] = model.tables.split(gradient)[matrix][rows]
            slope = np.linalg.norm(direction)
            step = direction * np.float32(1e-3 / slope)
            assert (loss(model.weights + step) - loss(model.weights - step)) / 2e-3 == pytest.approx(
                slope, rel=0.06
            ), group
