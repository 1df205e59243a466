"""Tables that set several searches for behaviors side by side."""

from collections.abc import Callable

import pandas as pd

from navcore.canonical.agreement import LAMBDAS
from navcore.canonical.behaviors import BehaviorGroup
from navcore.canonical.cut import MAX_PATHS
from navcore.canonical.groups import Groups
from navcore.canonical.search import Search
from navcore.core.errors import InputError
from navcore.core.progress import Progress
from navcore.core.result import Listing
from navcore.core.settings.analysis import MOST_BEHAVIORS, CanonicalSettings
from navcore.core.wording import counted, path_text

_MOST_PATHS_FOR_LAMBDAS, _LARGEST_K = 400, 12


def by_size(search: Search, settings: CanonicalSettings, progress: Progress) -> Listing:
    paths, is_cut = len(search.distinct.counts), settings.method == "cut"
    if is_cut and paths > _MOST_PATHS_FOR_LAMBDAS:
        raise InputError(
            f"The curves solve the cut {len(LAMBDAS)} times, so they are drawn for up to "
            f"{_MOST_PATHS_FOR_LAMBDAS} distinct paths. This group has {paths:,}."
        )
    key, steps = ("lambda_", LAMBDAS) if is_cut else ("k", range(1, min(_LARGEST_K, paths) + 1))
    rows = []
    for place, step in enumerate(steps):
        progress(place / len(steps), "Trying other sizes")
        rows.append({key.rstrip("_"): step} | _fit(search.run(settings.changed(**{key: step}))))
    return Listing(f"{search.name}: the {settings.method} at each size.", pd.DataFrame(rows))


def by_method(search: Search, settings: CanonicalSettings) -> Listing:
    paths, most = len(search.distinct.counts), MAX_PATHS[settings.solver]
    groups = {"Cover, as suggested": search.run(settings.changed(method="cover", k=0))}
    text = f"The cut takes at most {most:,} distinct paths, and this group has {paths:,}."
    if paths <= most:
        text = f"Both methods on the {counted(paths, 'distinct path')} of this group."
        groups[f"Cut, lambda {settings.lambda_:g}"] = cut = search.run(
            settings.changed(method="cut")
        )
        if len(cut.behaviors) <= MOST_BEHAVIORS:
            as_many = settings.changed(method="cover", k=len(cut.behaviors))
            groups["Cover, as many paths as the cut"] = search.run(as_many)
    return Listing(text, pd.DataFrame({"method": name} | _fit(g) for name, g in groups.items()))


def by_group(
    groups: Groups, most: int, find: Callable[[int], BehaviorGroup], progress: Progress
) -> Listing:
    count, rows = min(len(groups), most), []
    for place in range(count):
        progress(place / count, f"Group {place + 1} of {count}")
        row: dict[str, object] = {"group": groups.name(place), "sessions": groups.sizes[place]}
        try:
            group = find(place)
        except InputError as error:
            rows.append(row | {"commonest behavior": str(error)})
            continue
        commonest = path_text(group.behaviors[0].pages) if group.behaviors else ""
        rows.append(row | _fit(group) | {"commonest behavior": commonest})
    largest = f"The {count} largest of " * (count < len(groups))
    return Listing(
        f"{largest}{counted(len(groups), 'group')}. {groups.note}".strip(), pd.DataFrame(rows)
    )


def _fit(group: BehaviorGroup) -> dict[str, object]:
    return {
        "behaviors": len(group.behaviors),
        "coverage": group.coverage,
        "mean distance": group.mean_distance,
    }
