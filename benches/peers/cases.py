"""Random inputs for every function of the catalogue, at its usual size and at larger ones."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Inputs = dict[str, Any]


class Draws:
    """Inputs for `count` calls. An array has one entry a call on its first axis."""

    def __init__(self, count: int) -> None:
        self.count, self.random = count, np.random.default_rng(7)

    def real(self, low: float, high: float, *shape: int) -> NDArray[np.float64]:
        """Uniform numbers."""
        return self.random.uniform(low, high, (self.count, *shape))

    def model(self, strength: float = 1.5) -> Inputs:
        """A contextual model, on either side of the threshold unless it is weak."""
        lam, mu = self.real(-strength, strength), self.real(0, strength)
        return {"lambda": lam, "mu": mu, "gamma": self.real(1, 3)}

    def groups(self, k: int, **matrices: float) -> Inputs:
        """Unequal weights, and dense matrices with eigenvalues near these values."""
        inputs = {"weights": self.real(0.3, 1, k)}
        for name, size in matrices.items():
            noise = self.real(-0.1, 0.1, k - 1, k - 1) / k**0.5
            inputs[name] = size * (np.eye(k - 1) + (noise + noise.swapaxes(1, 2)))
        return inputs

    def equal(self, k: int, **multiples: float) -> Inputs:
        """Equal weights, and multiples of I near these values."""
        numbers = {name: size * self.real(0.9, 1.1) for name, size in multiples.items()}
        return {"weights": np.ones((self.count, k)), **numbers}


class Case(NamedTuple):
    """A function, the size of its inputs, how to draw them, and the digits to time."""

    function: str
    size: str
    draw: Callable[[Draws], Inputs]
    digits: tuple[int, ...] = (30, 300)


def contextual() -> Iterator[Case]:
    """The functions of the contextual model."""
    closed: dict[str, Callable[[Draws], Inputs]] = {
        "g": lambda x: {"kappa": x.real(0, 4), "sigma_sq": x.real(0, 8)},
        "edge_message": lambda x: {"z": x.real(-3, 3), "rho": x.real(-2, 2)},
        "optimum": lambda x: {**x.model(), "b": x.real(0.1, 2)},
        "jacobian_eigenvalues": Draws.model,
        "moment_map": lambda x: {"z": x.real(0, 1, 4), **x.model()},
        "second_moment_limit": Draws.model,
        "gaussian_prior_rate": lambda x: {"s": x.real(-1, 1), **x.model(0.9)},
        "to_gpr_gnn": Draws.model,
        "from_gpr_gnn": lambda x: {"phi": x.real(-1, 1), "epsilon": x.real(0, 4), "gamma": 2.5},
        "to_rates": lambda x: {"n": 10_000, "degree": x.real(3, 30), "lambda": x.real(-1, 1)},
    }
    yield from (Case(f"contextual.{name}", "", draw) for name, draw in closed.items())
    yield Case("contextual.state_evolution", "", Draws.model, (30, 100))

    def moment(name: str, n: int, prior: str, strength: float) -> Case:
        def draw(x: Draws) -> Inputs:
            signal = {"lambda": x.real(0.9, 1) * strength, "mu": x.real(0.9, 1) * strength}
            return {"n": n, "p": n // 2, **signal, "prior": prior}

        return Case(f"contextual.{name}", f"n = {n}, {prior}", draw, (30,))

    for n in (1000, 10_000):
        yield moment("second_moment", n, "sphere", 0.7)
        yield moment("log_second_moment", n, "gaussian", 0.95)

    def cavity(d: int) -> Case:
        def draw(x: Draws) -> Inputs:
            return {"degree": d, "lambda": x.real(1, 1.2), "mu": 2, "gamma": 4}

        return Case("contextual.cavity", f"d = {d}", draw, ())

    yield from map(cavity, (5, 50))


def block() -> Iterator[Case]:
    """The functions of the block model."""

    def case(name: str, k: int, digits: tuple[int, ...], fixed: Inputs, **sizes: float) -> Case:
        equal = fixed.pop("equal", False)

        def draw(x: Draws) -> Inputs:
            return {**(x.equal if equal else x.groups)(k, **sizes), **fixed}

        size = f"k = {k}" + (", equal" if equal else "")
        size += f", d = {fixed['degree']}" if name == "cavity" else ""
        return Case(f"block.{name}", size, draw, digits)

    def rates(x: Draws) -> Inputs:
        return {"n": 10_000, "degree": x.real(3, 30), "groups": 3, "lambda": x.real(0, 1)}

    yield Case("block.to_rates", "", rates)
    yield Case("block.critical_asymmetry", "", lambda _: {})
    for k in (3, 30, 300):
        yield case("whiten", k, (30,), {})
        yield case("edge_probabilities", k, (30,), {"n": 10**6, "degree": 30}, r=0.5)
        yield case("universality_bound", k, (30,), {"n": 10**6, "degree": 30}, r=0.5)
    for k, digits in [(2, (30, 300)), (3, (10, 30)), (4, (10,))]:
        yield case("channel", k, digits, {}, s=1)
        yield case("channel_hessian", k, digits, {}, s=1)
        yield case("potential", k, digits, {}, r=1.5, delta=1)
    for k in (5, 50):
        yield case("channel", k, (), {}, s=1)
    for k, digits in [(2, (30, 100)), (3, (10, 30)), (4, ())]:
        yield case("minimise", k, digits, {}, r=1.3)
        yield case("recovery", k, digits[:1], {}, r=1.3)
    yield case("thresholds", 2, (10, 30), {})
    for k in (10, 100):
        yield case("channel", k, (10, 30), {"equal": True}, s=4 / k)
        yield case("minimise", k, (10,), {"equal": True}, r=1.3)
        yield case("thresholds", k, (10,), {"equal": True})
    for k, degree in [(2, 5), (2, 50), (10, 16)]:
        yield case("cavity", k, (), {"equal": True, "degree": degree, "start": "informed"}, r=1.4)


CASES = [*contextual(), *block()]
