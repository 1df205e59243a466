"""Alergia as Table 2 of the 2004 paper states it: slow, literal,
and sharing no code with Navcore.
"""

import math
from collections import Counter, defaultdict
from fractions import Fraction
from statistics import NormalDist

END = None


def hoeffding(n1, n2, f1, f2, alpha):
    bound = math.sqrt(math.log(2 / alpha) / 2) * (1 / math.sqrt(n1) + 1 / math.sqrt(n2))
    return abs(f1 / n1 - f2 / n2) > bound


def proportions(n1, n2, f1, f2, alpha):
    total, hits = n1 + n2, f1 + f2
    if all(Fraction(n * column, total) > 5 for n in (n1, n2) for column in (hits, total - hits)):
        z = abs(f1 / n1 - f2 / n2) / math.sqrt(
            hits / total * (1 - hits / total) * (1 / n1 + 1 / n2)
        )
        return z > NormalDist().inv_cdf(1 - alpha / 2)
    ways = [math.comb(n1, x) * math.comb(n2, hits - x) for x in range(hits + 1)]
    return Fraction(sum(way for way in ways if way <= ways[f1]), sum(ways)) < Fraction(str(alpha))


def alergia(paths, model, alpha):
    """Each final state, in order: its endings, and for each page the count and the next state."""
    is_hpa = model.startswith("hpa")
    different = proportions if model.endswith("proportions") else hoeffding
    counts, delta = defaultdict(Counter), defaultdict(dict)
    for path in paths:
        state = ()
        for page in path:
            counts[state][page] += 1
            delta[state][page] = state = (page,) if is_hpa else (*state, page)
        counts[state][END] += 1
    order = [()]
    for state in order:
        order += [target for _, target in sorted(delta[state].items()) if target not in order]
    merged_into = {}

    def find(state):
        return find(merged_into[state]) if state in merged_into else state

    def compatible(i, j):
        n_i, n_j = counts[i].total(), counts[j].total()
        if any(
            different(n_i, n_j, counts[i][t], counts[j][t], alpha) for t in {*counts[i], *counts[j]}
        ):
            return False
        shared = delta[i].keys() & delta[j].keys()
        return is_hpa or all(compatible(find(delta[i][t]), find(delta[j][t])) for t in shared)

    def merge(i, j):
        i, j = sorted((find(i), find(j)), key=order.index)
        if i != j:
            merged_into[j] = i
            counts[i] += counts[j]
            clashes = [
                (delta[i].setdefault(page, target), target) for page, target in delta[j].items()
            ]
            for one, other in clashes:
                merge(one, other)

    for place, j in enumerate(order):
        for i in order[:place]:
            if i not in merged_into and j not in merged_into and compatible(i, j):
                merge(i, j)
    final = [state for state in order if state not in merged_into]
    return [
        (
            counts[state][END],
            {
                page: (counts[state][page], final.index(find(target)))
                for page, target in delta[state].items()
            },
        )
        for state in final
    ]
