"""Evaluating the catalogue's functions, with numpy's broadcasting."""

import json
import math
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._records import Record, rust_name

Value: TypeAlias = ArrayLike | Decimal | Fraction
"""A number, text such as "1/3" that is read exactly, or an array of those."""

FUNCTIONS: dict[str, Any] = {row["name"]: row for row in json.loads(_native.catalogue())}
_AXES = {name: {x["name"]: x["axes"] for x in row["inputs"]} for name, row in FUNCTIONS.items()}
_SINGLE = {int, float, str, np.float64, Decimal, Fraction}


@dataclass(frozen=True)
class Enclosure:
    """A true value that provably lies within `radius` of `midpoint`.

    Both are exact. Arithmetic on a Decimal rounds to the context's precision, but `in` does not.

    >>> third = Enclosure(Decimal("0.333"), Decimal("0.001"))
    >>> "1/3" in third, 0.335 in third
    (True, False)
    """

    midpoint: Decimal
    radius: Decimal

    def __float__(self) -> float:
        return float(self.midpoint)

    def __contains__(self, number: float | str | Decimal | Fraction) -> bool:
        if self.midpoint.is_infinite() or number in (math.inf, -math.inf):
            return number == self.midpoint
        return abs(Fraction(number) - Fraction(self.midpoint)) <= Fraction(self.radius)

    def __str__(self) -> str:
        return f"{self.midpoint} +/- {self.radius:.1e}"


def _enclosure(midpoint: str, radius: str) -> Enclosure:
    return Enclosure(Decimal(midpoint), Decimal(radius))


def evaluate(function: str, digits: int | None = None, **inputs: Value) -> Record:
    """Evaluates a function of the catalogue, and returns its outputs by name.

    Without `digits` each number is a float. With `digits` it is an Enclosure, whose radius is at
    most 10**-digits times the larger of 1 and its size. A float input stands for its shortest
    decimal, so 0.1 is one tenth. Write `lam` for lambda.

    Inputs broadcast. A list takes an array's last axis and a matrix its last two. Where a matrix is
    due, a number stands for that multiple of the identity, and a vector for several such matrices.

    >>> evaluate("contextual.g", kappa=[1, 4], sigma_sq=4).value
    array([2. , 2.5])
    >>> "13/6" in evaluate("contextual.g", digits=50, kappa=3, sigma_sq=4).value
    True
    """
    shape: tuple[int, ...] = ()
    if _SINGLE.issuperset(map(type, inputs.values())):
        columns: list[tuple[str, Any]] = [(rust_name(name), [x]) for name, x in inputs.items()]
    else:
        shape, arrays = _broadcast(_AXES.get(function, {}), inputs)
        if (
            digits is None
            and math.prod(shape) > 1
            and (fast := _closed_form(function, arrays, shape))
        ):
            return fast
        columns = [(name, x if x.dtype == float else x.tolist()) for name, x in arrays]
    outputs = _native.evaluate(function, columns, shape, digits, _enclosure)
    return Record({name: _stacked(values, shape) for name, values in outputs.items()})


def _broadcast(
    axes: dict[str, int], inputs: dict[str, Value]
) -> tuple[tuple[int, ...], list[tuple[str, NDArray[Any]]]]:
    """The shape of the batch, and each input with a value for each call or one for all."""
    names = list(map(rust_name, inputs))
    arrays = [
        _with_batch(x, axes.get(name, 0)) for name, x in zip(names, inputs.values(), strict=True)
    ]
    batches = {batch for _, batch in arrays}
    shape = np.broadcast_shapes(*batches) if any(batches) else ()

    def column(array: NDArray[Any], batch: tuple[int, ...]) -> NDArray[Any]:
        core = array.shape[len(batch) :]
        if math.prod(batch) == 1:
            array = array.reshape(1, *core)
        else:
            array = np.broadcast_to(array, shape + core).reshape(math.prod(shape), *core)
        return np.require(array, float, ["C", "A"]) if _fits_floats(array) else array

    return shape, [(name, column(*array)) for name, array in zip(names, arrays, strict=True)]


def _fits_floats(array: NDArray[Any]) -> bool:
    """Whether `float64` holds each entry exactly."""
    if array.dtype.kind in "iu":
        return bool(-(2**53) < array.min(initial=0) and array.max(initial=0) < 2**53)
    return array.dtype.kind == "f" and array.itemsize <= 8


def _with_batch(value: Any, axes: int) -> tuple[NDArray[Any], tuple[int, ...]]:
    """The value as an array, and the shape of its leading axes, over which to broadcast."""
    array = np.asarray(value, dtype=None if hasattr(value, "dtype") else object)
    own = axes if array.ndim >= axes else 0
    return array, array.shape[: array.ndim - own]


def _closed_form(
    function: str, arrays: list[tuple[str, NDArray[Any]]], shape: tuple[int, ...]
) -> Record | None:
    """The outputs in one pass over the arrays, if the function and the inputs allow it."""

    def plain(column: NDArray[Any]) -> bool:
        short = len(column) == 1 and isinstance(column[0], int | float) and abs(column[0]) < 2**53
        return column.ndim == 1 and (column.dtype == float or short)

    names, columns = _AXES.get(function, {}), dict(arrays)
    if len(names) != 2 or names.keys() != columns.keys() or not all(map(plain, columns.values())):
        return None
    x, y = (np.ascontiguousarray(columns[name], dtype=float) for name in names)
    outputs = Record({name: np.empty(shape) for name in FUNCTIONS[function]["outputs"]})
    flat = [output.reshape(-1) for output in outputs.values()]
    return outputs if _native.closed_form(function, x, y, flat) else None


def _stacked(values: list[Any] | NDArray[Any], shape: tuple[int, ...]) -> Any:
    """One output of all the calls. Where their shapes differ, it is an array of lists."""
    if not isinstance(values, list):
        return values
    if shape == ():
        return np.array(values[0]) if isinstance(values[0], list) else values[0]
    try:
        array = np.array(values)
    except ValueError:
        array = np.fromiter(values, dtype=object, count=len(values))
    return array.reshape(shape + array.shape[1:])
