"""The canonical set of Mankowski, Bogunovich, Shokoufandeh and Salvucci (2009).

Choose the non-empty set C that maximizes (1 - lambda) x the similarity between C and the rest,
minus lambda x the similarity within C. The problem is relaxed to a semidefinite program, rounded
by random hyperplanes and polished by local moves.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from navcore.canonical.kernels.signs import mixing_sweeps, polish
from navcore.core.arrays import Floats, Ints
from navcore.core.errors import InputError

MAX_PATHS = {"low-rank": 2000, "cvxpy": 100}
_MOST_SWEEPS, _SWEEPS_PER_CHECK = 2000, 10
_ROUNDINGS = 256


@dataclass(frozen=True)
class Cut:
    members: Ints
    value: float
    # The relaxation's value as solved, and a proof that no set at all does better than `bound`.
    relaxed: float
    bound: float

    @property
    def gap(self) -> float | None:
        """How far below the best possible value this set can be, as a share of the bound."""
        return max(0.0, 1 - self.value / self.bound) if self.bound > 1e-6 else None


@dataclass(frozen=True)
class Problem:
    """The objective as `constant` + y'`form`y, where y[0] = 1 and y[i + 1] = 1 for the members."""

    form: Floats
    constant: float

    @classmethod
    def of(cls, similarities: Floats, lambda_: float) -> "Problem":
        between = (similarities + similarities.T) / 2
        np.fill_diagonal(between, 0)
        form = np.zeros((len(between) + 1,) * 2)
        form[1:, 1:] = -between * ((1 - lambda_) / 4 + lambda_ / 8)
        form[0, 1:] = form[1:, 0] = -lambda_ * between.sum(axis=1) / 8
        return cls(form, float(between.sum()) / 2 * ((1 - lambda_) / 2 - lambda_ / 4))


def check_size(paths: int, solver: str) -> None:
    if paths > MAX_PATHS[solver]:
        raise InputError(
            f"This group has {paths:,} distinct paths, and the cut takes at most "
            f"{MAX_PATHS[solver]:,} "
            f"with the {solver} solver. It is meant for one task: choose a smaller group, or the "
            "cover method."
        )


def canonical_cut(similarities: Floats, lambda_: float, solver: str = "low-rank") -> Cut:
    """Of equally good sets, the smallest is taken, and then the one most like all paths."""
    problem = Problem.of(similarities, lambda_)
    form = problem.form
    vectors = SOLVERS[solver](form)
    duals = (vectors @ form * vectors).sum(axis=0)
    excess = np.linalg.eigvalsh(form - np.diag(duals))[-1]
    relaxed = problem.constant + float(duals.sum())

    planes = np.random.default_rng(0).normal(size=(_ROUNDINGS, len(vectors)))
    signs = np.where(planes @ vectors > 0, 1.0, -1.0)
    signs *= signs[:, :1].copy()
    # Local moves cost n^2 each, so in a large group only the most promising roundings get them.
    promise = (signs @ form * signs).sum(axis=1)
    signs = signs[np.argsort(-promise, kind="stable")[: max(4, 2_000_000 // len(form) ** 2)]]
    centrality = np.append(0, similarities.sum(axis=1))
    most_central = np.full(len(form), -1.0)
    most_central[0] = most_central[centrality[1:].argmax() + 1] = 1
    signs = np.vstack([signs, most_central])
    for row, fields in zip(signs, signs @ form, strict=True):
        polish(form, row, fields)

    values = problem.constant + (signs @ form * signs).sum(axis=1)
    best = signs[values >= values.max() - 1e-9] > 0
    members = np.flatnonzero(best[np.lexsort((-(best @ centrality), best.sum(axis=1)))[0], 1:])
    return Cut(members, float(values.max()), relaxed, relaxed + len(form) * max(float(excess), 0))


def _low_rank(form: Floats) -> Floats:
    """The Mixing method (Wang, Chang and Kolter):
    coordinate ascent on a thin factor of the matrix.
    """
    rank = min(math.isqrt(2 * len(form)) + 2, 24)
    vectors = np.random.default_rng(0).normal(size=(rank, len(form)))
    vectors /= np.linalg.norm(vectors, axis=0)
    value = -math.inf
    for _ in range(_MOST_SWEEPS // _SWEEPS_PER_CHECK):
        mixing_sweeps(form, vectors, _SWEEPS_PER_CHECK)
        before, value = value, float((vectors @ form * vectors).sum())
        if value - before <= 2e-6 * abs(value):
            break
    return vectors


def _with_cvxpy(form: Floats) -> Floats:
    import cvxpy

    gram = cvxpy.Variable(form.shape, PSD=True)
    objective = cvxpy.Maximize(cvxpy.sum(cvxpy.multiply(form, gram)))
    cvxpy.Problem(objective, [cvxpy.diag(gram) == 1]).solve(solver=cvxpy.SCS)
    strengths, axes = np.linalg.eigh(gram.value)
    vectors: Floats = np.ascontiguousarray((axes * np.sqrt(strengths.clip(0))).T)
    vectors /= np.linalg.norm(vectors, axis=0)
    return vectors


# Each gives unit vectors, one column for each sign, that solve the relaxation.
SOLVERS: dict[str, Callable[[Floats], Floats]] = {"low-rank": _low_rank, "cvxpy": _with_cvxpy}
