"""A behavior's name in words."""

import re
from collections import Counter
from collections.abc import Sequence
from urllib.parse import unquote

from navcore.areas.url_tree import ANY, REST_OF
from navcore.canonical.courses import PARTS
from navcore.core.sessions import Sessions
from navcore.core.stats import Share
from navcore.core.wording import AND_MORE, shortened

Path = tuple[str, ...]
_MOST_LANDMARKS, _LONGEST_WORDS = 3, 44


def landmarks_of_a_path(path: Path, others: Sequence[Path]) -> Path:
    """Its two ends, and between them the first page that the fewest other behaviors have."""
    between = [page for page in path if page not in (path[0], path[-1])]
    if not between:
        return tuple(dict.fromkeys((path[0], path[-1])))
    return path[0], min(between, key=lambda page: sum(page in other for other in others)), path[-1]


def landmarks_of_a_course(course: Path, members: Sessions) -> Path:
    """The areas that take up a good part of it, if most of its sessions visit them too."""
    largest, *others = Counter(course).most_common(_MOST_LANDMARKS)
    kept = {largest[0]} | {
        area
        for area, parts in others
        if parts * 4 >= PARTS and Share.of(members.containing(area)).value > 0.5
    }
    return tuple(area for area in dict.fromkeys(course) if area in kept)


def name_of(landmarks: Path, verb: str) -> str:
    """`verb` is what a visit with one landmark does there.

    >>> name_of(("/", "/shuttle/missions/*", "/history/apollo.html"), "Browse")
    'From home through shuttle/missions to apollo'
    """
    words = [_in_words(step) for step in landmarks]
    if len({*words}) < len({*landmarks}):
        words = [shortened(step, _LONGEST_WORDS) for step in landmarks]
    first, *rest = words
    if not rest:
        return f"{verb} {first}"
    if landmarks[0] == landmarks[-1]:
        return f"From {first} to {rest[0]} and back"
    return f"From {first}{f' through {rest[0]}' * (len(rest) > 1)} to {rest[-1]}"


def _in_words(step: str) -> str:
    if step.endswith(AND_MORE):  # an area that is named after its two busiest pages
        return _in_words(step.partition(", ")[0].removesuffix(AND_MORE).strip()) + AND_MORE
    step = step.removeprefix(REST_OF) if step.endswith(ANY) else step
    if not step.startswith("/") or "?" in step:
        return shortened(unquote(step).replace("_", " "), _LONGEST_WORDS)
    parts = re.sub(r"(/index)?\.\w{2,5}$", "", unquote(step.removesuffix(ANY))).split("/")
    named = [part.replace("_", " ") for part in parts if part and not part.startswith(":")]
    if step.endswith(ANY):
        return shortened("/".join(named[-2:]) or "dated pages", _LONGEST_WORDS)
    return shortened(named[-1], _LONGEST_WORDS) if named else step if any(parts) else "home"
