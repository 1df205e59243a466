"""What the columns of a table mean, judged by their names."""

import re
from collections.abc import Sequence
from functools import lru_cache

from navcore.core.errors import InputError
from navcore.core.settings.input import InputSettings
from navcore.ingest.formats.field_names import ADDRESSES, CONTAINERS, ORDER_KEYS, ROLES, SEGMENTS

_NAMES = {role: names.split() for role, names in ROLES.items()}
_NAMES |= {f"address{place}": [name] for place, name in enumerate(ADDRESSES.split())}
_NAMES |= {f"step{place}": [name] for place, name in enumerate(ORDER_KEYS.split())}
KNOWN_NAMES = {name for names in _NAMES.values() for name in names}
_SEGMENT_OF = {name: segment for segment, names in SEGMENTS.items() for name in names.split()}


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """`User ID`, `user_id`, `userId` and `properties.$user_id` are one name."""
    name = name.strip().casefold()
    container = next((prefix for prefix in CONTAINERS if name.startswith(prefix)), "")
    return re.sub(r"[\W_]+", "", name.removeprefix(container))


def assign_roles(header: Sequence[str], settings: InputSettings) -> dict[str, int]:
    """The position of the column that plays each role."""
    free = {plain(name): position for position, name in reversed(list(enumerate(header)))}
    roles = {
        role: free.pop(plain(name))
        for role, name in _chosen(settings).items()
        if plain(name) in free
    }
    if not KNOWN_NAMES.isdisjoint(free):
        for role, known in _NAMES.items():
            name = next((name for name in known if name in free), None)
            if name and role not in roles:
                roles[role] = free.pop(name)
    # Other ids stand in where a row lacks the first.
    if "visitor" in roles and not settings.visitor_column:
        roles |= {f"visitor, {name}": free[name] for name in _NAMES["visitor"] if name in free}
    has_address = any(role.startswith("address") for role in roles)
    # Old logs call the client "host".
    if (
        "site" in roles
        and "status" in roles
        and not (has_address or roles.keys() & {"visitor", "session"})
    ):
        roles["address"] = roles.pop("site")
    # A server's "user" is whoever logged in, and mostly blank. Its visitors are addresses.
    if has_address and is_request_log(roles) and not settings.visitor_column:
        roles = {role: place for role, place in roles.items() if not role.startswith("visitor")}
    return roles


def is_request_log(roles: dict[str, int]) -> bool:
    return "request" in roles or ("status" in roles and "method" in roles)


def check_chosen(header: Sequence[str], settings: InputSettings, file_name: str) -> None:
    for name in _chosen(settings).values():
        if plain(name) not in map(plain, header):
            raise InputError(f"{file_name} has no column {name}. It has {column_list(header)}.")


def segment_name(name: str) -> str | None:
    return _SEGMENT_OF.get(plain(name))


def is_wanted(name: str, settings: InputSettings) -> bool:
    """Whether a field is worth decoding at all."""
    is_chosen = plain(name) in map(plain, _chosen(settings).values())
    return is_chosen or plain(name) in KNOWN_NAMES or segment_name(name) is not None


def column_list(header: Sequence[str]) -> str:
    return ", ".join(name for name in header[:30] if name)


def _chosen(settings: InputSettings) -> dict[str, str]:
    chosen = {
        "page": settings.page_column,
        "time": settings.time_column,
        "visitor": settings.visitor_column,
        "session": settings.session_column,
    }
    return {role: name for role, name in chosen.items() if name}
