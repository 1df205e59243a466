"""Whether f1 out of n1 and f2 out of n2 differ: the Hoeffding and the proportions test."""

import math
from typing import NamedTuple

from navcore.core.compiled import inlined, lean_kernel

HOEFFDING, PROPORTIONS, BAYES_FACTOR = 0, 1, 2
_SMALLEST_EXPECTED_COUNT = 5
# A p-value that equals alpha but for rounding is not below it.
_ROUNDING = 1 - 1e-9


class MergeTest(NamedTuple):
    kind: int
    alpha: float
    # sqrt(ln(2 / alpha) / 2) for Hoeffding; the two-sided normal quantile for proportions.
    critical: float


@lean_kernel
def hoeffding_bound(test: MergeTest, n1: int, n2: int) -> float:
    return test.critical * (1 / math.sqrt(n1) + 1 / math.sqrt(n2))


@inlined
def differ(test: MergeTest, n1: int, f1: int, n2: int, f2: int) -> bool:
    if test.kind == HOEFFDING:
        return abs(f1 / n1 - f2 / n2) > hoeffding_bound(test, n1, n2)
    total, hits = n1 + n2, f1 + f2
    if n2 == 1:  # by far the commonest case, and Fisher's test has only two tables to weigh
        alike = hits if f2 else total - hits
        return alike < test.alpha * _ROUNDING * total and 2 * alike < total
    if min(n1, n2) * min(hits, total - hits) > _SMALLEST_EXPECTED_COUNT * total:
        return _z_exceeds(test, n1, f1, n2, f2)
    return _fisher_rejects(test.alpha * _ROUNDING, n1, f1, n2, f2)


@lean_kernel
def could_differ_from_none(test: MergeTest, n1: int, most: int, n2: int) -> bool:
    """False only if no count up to `most` out of n1 differs from none out of n2."""
    if most == 0:
        return False
    if test.kind == HOEFFDING:
        return most / n1 > hoeffding_bound(test, n1, n2)
    # Fisher's p-value is at least the probability of the observed table, which is at least this.
    return _z_exceeds(test, n1, most, n2, 0) or n2 * most > (1 - test.alpha) * (n1 + 1)


@lean_kernel
def _z_exceeds(test: MergeTest, n1: int, f1: int, n2: int, f2: int) -> bool:
    pooled = (f1 + f2) / (n1 + n2)
    variance = pooled * (1 - pooled) * (1 / n1 + 1 / n2)
    return (f1 / n1 - f2 / n2) ** 2 > test.critical**2 * variance


@lean_kernel
def _fisher_rejects(alpha: float, n1: int, f1: int, n2: int, f2: int) -> bool:
    """Whether the tables no likelier than the observed one have a total probability below alpha."""
    total, hits = n1 + n2, f1 + f2
    drawn, seen = (n1, f1) if n1 < n2 else (n2, f2)
    if 2 * hits > total:
        hits, seen = total - hits, drawn - seen
    # The corner cell's mean is at most 5, so 60 terms hold all of its distribution.
    last, rest = min(drawn, hits, 60), total - drawn - hits
    if seen > last:
        return True
    if seen == 0 and drawn * hits <= (1 - alpha) * total:  # that table alone is likely enough
        return False
    observed = 1.0
    for x in range(seen):
        observed *= (drawn - x) * (hits - x) / ((x + 1) * (rest + x + 1))
    term, everything, as_extreme = 1.0, 0.0, 0.0
    for x in range(last + 1):
        if term < 1e-11 * as_extreme and x > seen:
            break
        everything += term
        if term <= observed * (1 + 1e-7):
            as_extreme += term
        term *= (drawn - x) * (hits - x) / ((x + 1) * (rest + x + 1))
    return as_extreme < alpha * everything
