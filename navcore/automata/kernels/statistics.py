"""Whether f1 out of n1 and f2 out of n2 differ: the Hoeffding and the proportions test."""

import math
from typing import NamedTuple

from navcore.core.compiled import inlined, inner_kernel

HOEFFDING, PROPORTIONS, BAYES_FACTOR = 0, 1, 2
_SMALLEST_EXPECTED_COUNT = 5
# A p-value that equals alpha but for rounding is not below it.
_ROUNDING = 1 - 1e-9
# Room for rounding in a bound that is used in single precision.
_SAFETY = 1 - 1e-5


class MergeTest(NamedTuple):
    kind: int
    alpha: float
    # sqrt(ln(2 / alpha) / 2) for Hoeffding; the two-sided normal quantile for proportions.
    critical: float


@inner_kernel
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


@inner_kernel
def could_differ_from_none(test: MergeTest, n1: int, most: int, n2: int) -> bool:
    """False only if no count up to `most` out of n1 differs from none out of n2."""
    if most == 0:
        return False
    if test.kind == HOEFFDING:
        return most / n1 > hoeffding_bound(test, n1, n2)
    # Fisher's p-value is at least the probability of the observed table, which is at least this.
    return _z_exceeds(test, n1, most, n2, 0) or n2 * most > (1 - test.alpha) * (n1 + 1)


@inner_kernel
def least_count(test: MergeTest, n2: int, f2: int) -> tuple[float, float, float]:
    """(a, b, c) such that f1 out of n1 differs from f2 out of n2 if f1 < a n1 + b sqrt(n1) + c."""
    if test.kind == HOEFFDING:
        return _SAFETY * f2 / n2 - test.critical / math.sqrt(n2), -test.critical, 0.0
    share = _least_pooled_share(test, n2, f2)
    return share, 0.0, share * n2 - f2


@inner_kernel
def _least_pooled_share(test: MergeTest, n2: int, f2: int) -> float:
    """The proportions test rejects f2 out of n2 wherever the pooled share is below this."""
    alpha = _SAFETY * test.alpha
    if f2 == 1:  # the p-value is at most the expected count, as long as none is likelier than one
        return min(alpha, _SAFETY * 0.5) / n2
    log_ways = math.lgamma(n2 + 1) - math.lgamma(f2 + 1) - math.lgamma(n2 - f2 + 1)
    # From one above its mean, the hypergeometric tail is within the binomial (Hoeffding, 1956).
    low, high = 0.0, (f2 - 1) / n2
    for _ in range(7):
        share = (low + high) / 2
        mean, falling = n2 * share, (n2 - f2) / (f2 + 1) * share / (1 - share)
        term = math.exp(log_ways + f2 * math.log(share) + (n2 - f2) * math.log(1 - share))
        # Tables below the mode may be as unlikely as this one, unless none is likely enough.
        p_value = term / (1 - falling) + (
            0 if mean <= 1 - test.alpha else (mean + 1) * term / (1 - falling)
        )
        z_rejects = (f2 - mean) ** 2 > test.critical**2 * mean * (1 - share)
        if p_value < alpha and (z_rejects or mean <= _SMALLEST_EXPECTED_COUNT):
            low = share
        else:
            high = share
    return _SAFETY * low


@inner_kernel
def _z_exceeds(test: MergeTest, n1: int, f1: int, n2: int, f2: int) -> bool:
    pooled = (f1 + f2) / (n1 + n2)
    variance = pooled * (1 - pooled) * (1 / n1 + 1 / n2)
    return (f1 / n1 - f2 / n2) ** 2 > test.critical**2 * variance


@inner_kernel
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
    if observed * (1 - hits / (total - drawn + 1)) ** drawn > alpha:  # and so is this one
        return False
    term, everything, as_extreme = 1.0, 0.0, 0.0
    for x in range(last + 1):
        if term < 1e-11 * as_extreme and x > seen:
            break
        everything += term
        if term <= observed * (1 + 1e-7):
            as_extreme += term
        term *= (drawn - x) * (hits - x) / ((x + 1) * (rest + x + 1))
    return as_extreme < alpha * everything
