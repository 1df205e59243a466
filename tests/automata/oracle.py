"""The learners as they are stated: slow, literal, and sharing no code with Navcore.

Alergia follows Table 2 of the 2004 paper.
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


def anchored(paths):
    """The anchored learner as docs/methods.md states it, in the same form as `alergia`."""
    counts, delta, chain = defaultdict(Counter), defaultdict(dict), defaultdict(Counter)
    for path in paths:
        for length, following in enumerate([*path, END]):
            state = tuple(path[:length])
            counts[state][following] += 1
            chain[state[-1:]][following] += 1
            if following is not END:
                delta[state][following] = (*state, following)
    continuations = Counter(following for row in chain.values() for following in row)
    shortest = {state: (len(state), state) for state in counts}

    def log_evidence(page, seen):
        """Dirichlet-multinomial, with 30 prior counts from the page's smoothed first-order row."""
        row, total = chain[page], -math.lgamma(30 + seen.total()) + math.lgamma(30)
        for following, count in seen.items():
            spared = 0.8 * len(row) * continuations[following] / continuations.total()
            prior = 30 * (row[following] - 0.8 + spared) / row.total()
            total += math.lgamma(prior + count) - math.lgamma(prior)
        return total

    def fold(keeper, leaver):
        counts[keeper] += counts[leaver]
        shortest[keeper] = min(shortest[keeper], shortest[leaver])
        for page, child in delta[leaver].items():
            if delta[keeper].setdefault(page, child) != child:
                fold(delta[keeper][page], child)

    red = [()]
    while blue := [(s, page, t) for s in red for page, t in delta[s].items() if t not in red]:
        parent, page, state = min(blue, key=lambda b: (-counts[b[2]].total(), shortest[b[2]]))
        rivals = [other for other in red if other[-1:] == (page,)]
        scores = {
            other: log_evidence((page,), counts[other] + counts[state])
            - log_evidence((page,), counts[other])
            - log_evidence((page,), counts[state])
            + math.log(counts[other].total() / sum(counts[r].total() for r in rivals))
            for other in rivals
        }
        best = max(rivals, key=lambda other: round(scores[other], 8), default=None)
        if best is None or scores[best] < -8:
            red.append(state)
        else:
            delta[parent][page] = best
            fold(best, state)
    red.sort(key=shortest.get)
    return [
        (counts[s][END], {page: (counts[s][page], red.index(t)) for page, t in delta[s].items()})
        for s in red
    ]
