"""The formulas through Python: by name, over arrays, and with digits."""

import importlib.util
import inspect
import pickle
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import sbm_limits
from sbm_limits import block, check, contextual, evaluate
from sbm_limits._catalog import FUNCTIONS

ROOT = Path(__file__).resolve().parents[3]


def test_the_modules_are_written_from_the_current_catalogue():
    spec = importlib.util.spec_from_file_location("writer", ROOT / "scripts/write_modules.py")
    writer = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(writer)
    for module in (block, contextual):
        name = module.__name__.split(".")[1]
        assert inspect.getsource(module) == writer.module(name), "run scripts/write_modules.py"


def test_every_function_meets_the_reference_data_by_name():
    def by_name(name):
        paper, function = name.split(".")
        return getattr(getattr(sbm_limits, paper), function)

    exact = [name for name, row in FUNCTIONS.items() if row["enclosed"]]
    report = check.values({name: by_name(name) for name in exact})
    assert report, report
    assert sorted(row.function for row in report.functions if row.passed) == exact


def test_digits_arrive_without_loss():
    value = evaluate("contextual.g", digits=200, kappa=Fraction(1, 3), sigma_sq="0.01").value
    truth = (Fraction(1, 3) + Fraction(3, 100)) / 2
    assert truth in value and truth + Fraction(1, 10**199) not in value
    assert value.radius <= Decimal("1e-200") and float(value) == float(truth)
    mmse = block.channel([1, 1, 1], 0, digits=30).mmse
    assert mmse.shape == (2, 2) and 1 in mmse[0, 0] and 0 in mmse[0, 1]
    assert float("inf") in contextual.second_moment_limit(2, 0, 1, digits=5).value
    assert pickle.loads(pickle.dumps(value)) == value


def test_a_float_is_its_shortest_decimal():
    for kappa in (0.1, np.float64(0.1), Decimal("0.1"), np.array(0.1)):
        assert "1/20" in contextual.g(kappa, 0, digits=40).value


@pytest.mark.parametrize("function", [contextual.g, contextual.edge_message])
def test_the_pass_over_arrays_equals_single_calls(function):
    x, y = np.linspace(-4, 4, 20001)[:, None], np.array([0, 0.3, 4])
    for name, values in function(x, y).items():
        assert values.shape == (20001, 3)
        single = [[function(a, b)[name] for b in y] for a in x[::997, 0]]
        assert np.array_equal(values[::997], single)
    assert np.array_equal(function(x, 4).value[:, 0], function(x, y).value[:, 2])


@pytest.mark.parametrize(
    "function, inputs",
    [
        (contextual.to_gpr_gnn, ([0.6, -0.0, 1.1], [0.8, 0.3, 0.0], [1.0, 2.0, 1e-310])),
        (contextual.second_moment_limit, ([0.6, 0.1, 2.0], [0.8, 0.3, 0.0], 1)),
        (contextual.moment_map, ([[0.1, 0.2, 0.3, 0.4]] * 3, [0.1, 0.7, 3.0], 0.3, 1.7)),
        (block.to_rates, ([100, 2**53, 10**6], 5.5, [2, 3, 4], [0.1, 1.0, -0.2])),
        (block.channel, ([[1, 1, 1], [0.6, 0.3, 0.1], [2, 1, 1]], [[[0.8, 0.3], [0.3, 0.5]]])),
        (block.minimise, ([1, 9], [0.5, 0.95, 2.0])),
    ],
)
def test_arrays_of_floats_give_what_their_decimals_do(function, inputs):
    arrays = [np.array(x) for x in inputs]
    found, expected = function(*arrays), function(*(x.astype(str) for x in arrays))
    assert repr({name: x.tolist() for name, x in found.items()}) == repr(
        {name: x.tolist() for name, x in expected.items()}
    )


def test_outputs_of_uneven_shapes_come_back_as_lists():
    strengths = np.linspace(0.5, 2, 301)
    many = block.minimise([1, 9], strengths)
    assert many.stationary_values.shape == (301,) and many.delta.shape == (301, 1, 1)
    for at in range(0, 301, 5):
        single = block.minimise([1, 9], strengths[at])
        assert many.stationary_values[at] == single.stationary_values.tolist()
        assert many.stationary_kinds[at] == single.stationary_kinds.tolist()
        assert many.value[at] == single.value and type(single.value) is float


def test_arrays_fall_back_where_floats_do_not_suffice():
    assert contextual.g(np.array([5e-324, 1.0]), 0).value[1] == 0.5
    with pytest.raises(ValueError, match="sigma_sq must not be negative, got -4"):
        contextual.g(np.ones(3), np.array([1, -4, 1]))
    with pytest.raises(ValueError, match="kappa"):
        contextual.g(np.array([1, np.nan]), 1)


def test_lists_and_matrices_take_the_last_axes():
    weights, scales = np.array([[[1, 1, 1]], [[6, 3, 1]]]), np.array([0.5, 1, 2, 4])
    result = block.channel(weights, scales)
    assert result.information.shape == (2, 4) and result.mmse.shape == (2, 4, 2, 2)
    stacked = block.channel([6, 3, 1], scales[:, None, None] * np.eye(2))
    assert np.allclose(stacked.mmse, result.mmse[1], rtol=0, atol=1e-14)
    assert np.array_equal(block.channel("6,3,1", "2,0;0,2").mmse, stacked.mmse[2])
    assert block.recovery([1, 1], [0.5, 2]).verdict.tolist() == ["impossible", "easy"]
    assert contextual.g([], 1).value.shape == (0,)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: evaluate("contextual.h"), "there is no function"),
        (lambda: evaluate("contextual.g", kappa=1), "needs sigma_sq"),
        (lambda: evaluate("contextual.g", kappa=1, sigma=1), "has no input"),
        (lambda: contextual.g(None, 1), "kappa"),
        (lambda: contextual.g(1, 1, digits=-3), "digits must be from 1"),
        (lambda: block.channel([1, 1, 1], [[1, 2], [0, 1]]), "symmetric"),
        (lambda: block.channel([1, 1, 1], [[1, 2], [0]]), "s"),
    ],
)
def test_bad_input_raises_the_message_of_rust(call, message):
    with pytest.raises(ValueError, match=message):
        call()
