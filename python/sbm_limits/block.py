"""The formulas of The Geometry of Community Detection via the MMSE Matrix.

Each function calls `sbm_limits.evaluate`, which describes `digits` and broadcasting.
"""

# Written from the catalogue by scripts/write_modules.py.
# fmt: off

from ._catalog import Value, evaluate
from ._records import Record


def cavity(degree: Value, weights: Value, r: Value, start: Value, revealed: Value = "0",
        seed: Value = "0") -> Record:
    """The overlap on hidden nodes at finite degree, by population dynamics: the cavity prediction,
    not a theorem.

    degree: mean degree d; a number > 0.
    weights: relative sizes of the k groups; a list of numbers > 0.
    r: the graph's signal matrix R, of size k - 1; a matrix like 1.5,0;0,1.1 or a number (times I).
    start: what is known at first; informed or uninformed.
    revealed: fraction of labels given; a number in [0, 1].
    seed: seed of the simulation; a whole number from 0 to 9007199254740992.

    Returns overlap, standard_error. Source: the cavity method, for the model (6) as n grows.
    """
    return evaluate("block.cavity", None, degree=degree, weights=weights, r=r, start=start,
        revealed=revealed, seed=seed)


def channel(weights: Value, s: Value, *, digits: int | None = None) -> Record:
    """The information I_X(S) and the MMSE matrix M_X(S) of the Gaussian channel.

    weights: relative sizes of the k groups; a list of numbers > 0.
    s: signal-to-noise matrix S of the Gaussian channel; a matrix like 1.5,0;0,1.1 or a number
        (times I).

    Returns information, mmse, information_standard_error, mmse_standard_error. Source: (7), (8),
    (9).
    """
    return evaluate("block.channel", digits, weights=weights, s=s)


def channel_hessian(weights: Value, s: Value, *, digits: int | None = None) -> Record:
    """The Hessian of I_X, as the Kronecker product -E[C (x) C]/2 with C = Cov(X | Y).

    weights: relative sizes of the k groups; a list of numbers > 0.
    s: signal-to-noise matrix S of the Gaussian channel; a matrix like 1.5,0;0,1.1 or a number
        (times I).

    Returns value, standard_error. Source: (10).
    """
    return evaluate("block.channel_hessian", digits, weights=weights, s=s)


def critical_asymmetry(*, digits: int | None = None) -> Record:
    """The weight of the smaller of two groups below which the transition is discontinuous.

    Returns value. Source: not in the paper; from (12).
    """
    return evaluate("block.critical_asymmetry", digits)


def edge_probabilities(n: Value, degree: Value, weights: Value, r: Value, *,
        digits: int | None = None) -> Record:
    """The matrix Q of edge probabilities of the degree-balanced model (n, d, p, R).

    n: number of nodes; a whole number from 1 to 9007199254740992.
    degree: mean degree d; a number > 0.
    weights: relative sizes of the k groups; a list of numbers > 0.
    r: the graph's signal matrix R, of size k - 1; a matrix like 1.5,0;0,1.1 or a number (times I).

    Returns value. Source: (6).
    """
    return evaluate("block.edge_probabilities", digits, n=n, degree=degree, weights=weights, r=r)


def minimise(weights: Value, r: Value, s: Value = "0", *, digits: int | None = None) -> Record:
    """The global minimum of the potential, and in f64 its other stationary points. More than 4
    groups must be equal, and Delta is then assumed to be a multiple of I.

    weights: relative sizes of the k groups; a list of numbers > 0.
    r: the graph's signal matrix R, of size k - 1; a matrix like 1.5,0;0,1.1 or a number (times I).
    s: signal-to-noise matrix S of the Gaussian channel; a matrix like 1.5,0;0,1.1 or a number
        (times I).

    Returns value, delta, mmse, uninformed_value, uninformed_mmse, stationary_values,
    stationary_kinds, stationary_deltas, assumption. Source: (12), Theorems 1 and 2.
    """
    return evaluate("block.minimise", digits, weights=weights, r=r, s=s)


def potential(weights: Value, r: Value, delta: Value, s: Value = "0", *,
        digits: int | None = None) -> Record:
    """The potential F(Delta, S) = I_X(S + Delta) + tr((R - R^-1 Delta)^2)/4.

    weights: relative sizes of the k groups; a list of numbers > 0.
    r: the graph's signal matrix R, of size k - 1; a matrix like 1.5,0;0,1.1 or a number (times I).
    delta: the point Delta, positive semidefinite; a matrix like 1.5,0;0,1.1 or a number (times I).
    s: signal-to-noise matrix S of the Gaussian channel; a matrix like 1.5,0;0,1.1 or a number
        (times I).

    Returns value, standard_error. Source: (11), (13).
    """
    return evaluate("block.potential", digits, weights=weights, r=r, delta=delta, s=s)


def recovery(weights: Value, r: Value, *, digits: int | None = None) -> Record:
    """What the graph reveals at large degree: the verdict on weak recovery, the information, the
    bounds on the MMSE, and which groups it tells apart.

    weights: relative sizes of the k groups; a list of numbers > 0.
    r: the graph's signal matrix R, of size k - 1; a matrix like 1.5,0;0,1.1 or a number (times I).

    Returns verdict, information, mmse_bound, pairwise_bound, separation, classes, assumption.
    Source: Theorems 1 and 3 to 5.
    """
    return evaluate("block.recovery", digits, weights=weights, r=r)


def thresholds(weights: Value, *, digits: int | None = None) -> Record:
    """The thresholds in lambda for R = lambda I, for two groups or for equal groups. With more than
    two it assumes that Delta is a multiple of I.

    weights: relative sizes of the k groups; a list of numbers > 0.

    Returns spinodal, information, stability. Source: (11), (12), Theorem 5.
    """
    return evaluate("block.thresholds", digits, weights=weights)


def to_rates(n: Value, degree: Value, groups: Value, lam: Value, *,
        digits: int | None = None) -> Record:
    """The block model with equal groups and R = lambda I, in other people's conventions.

    n: number of nodes; a whole number from 2 to 9007199254740992.
    degree: mean degree d; a number > 0.
    groups: number of groups; a whole number from 2 to 1000.
    lam: strength of the graph's signal; a number.

    Returns c_in, c_out, p_in, p_out, log_a, log_b, decelle_epsilon, homophily, eigenvalue. Source:
    (6).
    """
    return evaluate("block.to_rates", digits, n=n, degree=degree, groups=groups, lam=lam)


def universality_bound(n: Value, degree: Value, weights: Value, r: Value, *,
        digits: int | None = None) -> Record:
    """Bounds I(W;G) - I(W;Z) between -(value + diagonal) and value; vacuous is 1 if value exceeds
    ceiling, an elementary bound on I(W;G).

    n: number of nodes; a whole number from 1 to 9007199254740992.
    degree: mean degree d; a number > 0.
    weights: relative sizes of the k groups; a list of numbers > 0.
    r: the graph's signal matrix R, of size k - 1; a matrix like 1.5,0;0,1.1 or a number (times I).

    Returns value, diagonal, remainder, curvature, lindeberg, fisher, ceiling, vacuous. Source:
    Theorem 6, Lemmas 13 to 15, (43).
    """
    return evaluate("block.universality_bound", digits, n=n, degree=degree, weights=weights, r=r)


def whiten(weights: Value, *, digits: int | None = None) -> Record:
    """The whitened labels, one a row: they have mean zero and identity covariance.

    weights: relative sizes of the k groups; a list of numbers > 0.

    Returns value. Source: Remark 1, (4).
    """
    return evaluate("block.whiten", digits, weights=weights)
