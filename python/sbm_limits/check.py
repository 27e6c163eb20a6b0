"""Tests of your own implementation, on plain callables.

Each returns a Report, which is true if the check passed and prints as the command's text, so that
`assert check.values({"contextual.g": my_g})` is a whole regression test. An exception from your
callable ends the check and reaches you unchanged.
"""

import inspect
import json
from collections.abc import Callable, Container, Iterable, Mapping
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np

from . import _native
from ._catalog import FUNCTIONS
from ._graphs import classes_of, edges_of, rows_of
from ._records import Record, flags, loads, python_name
from .sample import Draw, _draw

__all__ = ["Report", "estimator", "sampler", "trace", "values"]


class Report(Record):
    """The fields of the command's JSON, and its `text`. It is true if the check passed."""

    passed: bool
    text: str

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.text


def _report(forms: tuple[str, str]) -> Report:
    return Report(loads(forms[0]), text=forms[1])


def values(
    functions: Mapping[str, Callable[..., Any]], *, only: str = "", tolerance: float = 0.0
) -> Report:
    """Compares your versions of catalogue functions, given by name, with the reference data.

    Each is called with the inputs as keywords: floats, whole numbers, words and numpy arrays. It
    returns a mapping of outputs, or a tuple of them in order, or just the first. It refuses an
    input by raising ValueError, and skips a case by raising NotImplementedError. `only` keeps the
    cases whose id contains it, and `tolerance` accepts errors up to that size.

    >>> import sbm_limits
    >>> values({"contextual.g": sbm_limits.contextual.g}).passed
    True
    """
    if unknown := functions.keys() - FUNCTIONS.keys():
        raise ValueError(f"there is no function {unknown.pop()!r}; see sbm-limits eval --list")

    def call(name: str, given: dict[str, Any]) -> Mapping[str, Any]:
        row = FUNCTIONS[name]
        inputs = {
            python_name(x["name"]): _plain(given[x["name"]], x["whole"]) for x in row["inputs"]
        }
        result = functions[name](**inputs)
        if isinstance(result, Mapping):
            return result
        ordered = result if isinstance(result, tuple) else (result,)
        return dict(zip(row["outputs"], ordered, strict=False))

    return _report(_native.check_values(_replying(functions, call), only, tolerance))


def trace(
    algorithms: Mapping[str, Callable[..., Iterable[Mapping[str, Any]]]],
    *,
    only: str = "",
    tolerance: float = 0.0,
) -> Report:
    """Compares your BP or AMP with the reference, step by step.

    The names are "block.bp", "contextual.amp", "contextual.linear_amp" and "contextual.bp". Each
    callable gets the inputs that it names, as keywords: `edges`, `start`, `steps`, `revealed`, and
    `features`, `degree`, `lam`, `mu` or `weights`, `affinity`. It yields, or returns a list of,
    the state after each step: a mapping with `eta` or `marginals`, and any of the optional outputs.
    If it does not take `revealed`, the cases with revealed labels are skipped. `only`, `tolerance`
    and NotImplementedError are as for `values`.
    """

    def call(name: str, given: dict[str, Any]) -> Mapping[str, Any]:
        inputs = {
            python_name(k): np.array(x) if isinstance(x, list) else x for k, x in given.items()
        }
        inputs["revealed"] = inputs["revealed"].astype(int).reshape(-1, 2)
        parameters = inspect.signature(algorithms[name]).parameters
        if not any(x.kind is x.VAR_KEYWORD for x in parameters.values()):
            if given["revealed"] and "revealed" not in parameters:
                raise NotImplementedError
            inputs = {key: x for key, x in inputs.items() if key in parameters}
        steps = islice(algorithms[name](**inputs), given["steps"])
        # A generator may update its arrays in place.
        states = [{key: np.array(x) for key, x in state.items()} for state in steps]
        return {key: [state[key] for state in states] for key in (states[0] if states else ())}

    return _report(_native.check_trace(_replying(algorithms, call), only, tolerance))


def _replying(
    supported: Container[str], call: Callable[[str, dict[str, Any]], Mapping[str, Any]]
) -> Callable[[str], str]:
    """The function that answers a line of the protocol with the outputs of `call`."""

    def reply(line: str) -> str:
        request = json.loads(line)
        try:
            if request["function"] not in supported:
                raise NotImplementedError
            outputs = call(request["function"], request["inputs"])
        except NotImplementedError:
            return json.dumps({"unsupported": True})
        except ValueError as refusal:
            return json.dumps({"error": str(refusal)})
        texts = {name: np.asarray(x).astype(str).tolist() for name, x in outputs.items()}
        return json.dumps({"outputs": texts})

    return reply


def _plain(text: Any, whole: bool) -> Any:
    """An input of the reference data as a number, a word or an array."""
    if isinstance(text, list):
        return np.array([_plain(item, whole) for item in text])
    try:
        number = float(Fraction(text) if "/" in text else text)
    except ValueError:
        return text
    return int(number) if whole and number.is_integer() else number


def sampler(
    model: str,
    draws: Callable[[int], Any] | Iterable[Any],
    *,
    count: int = 8,
    **parameters: Any,
) -> Report:
    """Tests whether draws follow the "block" or the "contextual" model with these `parameters`.

    `draws` is an iterable, or a callable that is given the seeds below `count`. A draw is a tuple
    (graph, labels) or (graph, labels, features), in any form that `infer` takes in memory, with
    one row of features a node. The parameters are the flags of `sbm-limits check sampler`.

    >>> from sbm_limits import sample
    >>> def mine(seed):
    ...     draw = sample.block(nodes=2000, groups=2, degree=5, lam=1.5, seed=seed)
    ...     return draw.edges, draw.labels
    >>> sampler("block", mine, degree=5, lam=1.5).passed, sampler("block", mine, degree=6).passed
    (True, False)
    """
    arrays = [_arrays(*draw) for draw in (map(draws, range(count)) if callable(draws) else draws)]
    return _report(_native.check_sampler([*flags(parameters), "--", model], arrays))


def _arrays(graph: Any, labels: Any, features: Any = None) -> tuple[Any, Any, Any]:
    edges = edges_of(graph, lambda _: len(labels))
    rows = None if features is None else rows_of(features, len(edges.names), "nodes")
    return edges.pairs, classes_of(labels, edges.names, "a draw"), rows


def estimator(
    model: str, estimate: Callable[[Draw], Any], *, no_cavity: bool = False, **options: Any
) -> Report:
    """Scores an estimator beside BP and the optimum, and fails it if it leaks hidden labels.

    `estimate` gets a whole `sample.Draw` of the "block" or the "contextual" model, so that your
    own masking is tested too, and returns a group from 0 for each node. The options are the flags
    of `sbm-limits check estimator`: the model with its `nodes`, `revealed`, `instances` and `seed`.

    >>> estimator("block", lambda x: x.labels, nodes=300, groups=2, degree=3, lam=1.5).leak
    True
    """

    def groups(summary: str, arrays: dict[str, Any]) -> Any:
        return np.asarray(estimate(_draw(summary, arrays))).tolist()

    given = [*flags(options, no_cavity=no_cavity), "--", model]
    return _report(_native.check_estimator(given, groups))
