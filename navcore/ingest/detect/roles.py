"""Which columns play each role: the user's choice, then the vendor's, then by name and values."""

import re
from collections.abc import Iterator

import polars as pl

from navcore.core.settings.input import NO_COLUMN, InputSettings
from navcore.ingest.detect.attempts import design_columns, may_be_outcome
from navcore.ingest.detect.column_names import (
    DURATION_NAME,
    ROLES,
    TIME_NAME,
    column_called,
    is_nested,
    plain,
    ranks_of,
    step_columns,
)
from navcore.ingest.formats.cells import SAMPLE_ROWS, mostly, sample_of, share_of
from navcore.ingest.formats.events import AMOUNT
from navcore.ingest.formats.presets import Preset, comparable, spelled
from navcore.ingest.formats.sequences import ARROW
from navcore.ingest.formats.times import COMPACT, EPOCH
from navcore.ingest.records import PAGE_VIEW_EVENT, MisfitError

Roles = dict[str, list[str]]

URL = r"^(/|https?://)"
NUMBER = r"^-?\d+([.,]\d+)?$"
_MONTH = r"(?:[01]?\d|\p{L}{3,9}\.?)"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
DATE = (
    rf"^\[?(?:\p{{L}}+,? )?(?:(?:19|20)\d\d[-/. ]+{_MONTH}[-/. ]+{_DAY}|"
    rf"(?:{_DAY}[-/. ]+{_MONTH}|{_MONTH}[-/. ]+{_DAY})[-/., ]+(?:19|20)?\d\d)"
)
DATE_ALONE = rf"{DATE}([ T]00:00(:00(\.0+)?)?)?$|^(19|20)\d{{6}}$"
CLOCK_ALONE = r"^(1899-12-3\d |190[04]-01-01 )?\d\d?:\d\d"
_DATE_WITH_CLOCK = rf"{DATE}[^\d.]{{1,4}}\d\d?[:.]\d\d"
_YES_OR_NO = r"(?i)^(true|false|yes|no)$"
# What most values of a column must match for it to play the role that its name suggests.
_VALUES = {
    "request": r"^([A-Z]+ |-$|/|https?:)",
    "time": r"\d",
    "date": rf"{DATE}|{COMPACT}|{EPOCH}|^\d{{5}}([.,]\d+)?$",
    "step": r"^(?i:step|click|#)? ?\d+([.,]\d+)?$",
    "count": r"\d",
    "value": AMOUNT,
    "method": r"^(?i:GET|POST|HEAD|PUT|OPTIONS|DELETE|PATCH)$",
    "status": r"^[1-5]\d\d(\.0)?$|^0+$",
    "agent": r"/|^-$|(?i:bot)",
    "address": r"[.:]|\d|^-$",
    **dict.fromkeys(("year", "month", "hour", "minute", "second"), r"^\d+([.,]\d+)?$"),
}
_REQUEST_LINE = r"^(GET|POST|HEAD) (/|http)"
_LOG_FIELDS = {
    "status": r"^(20[046]|30[1-478]|40[0134]|50[0-4])(\.0)?$",
    "address": r"^\d+\.\d+\.\d+\.\d+$",
    "agent": r"^Mozilla/",
}
# Names that often mean something else ask for more.
_VALUES_BY_NAME = {
    **dict.fromkeys(("code", "response"), _LOG_FIELDS["status"]),
    **dict.fromkeys(("trial", "visit", "trace"), r"\d"),
    "day": rf"{DATE}|^\d\d?$",
}
# Where these say what a record is, most records have them. Otherwise they are some event's own.
_OF_EVERY_RECORD = ("status", "method", "request", "step")
_OF_REQUESTS = ("query", "user", "bytes", "purpose", "destination", "content type")
_MOST_TASKS = 200
_WITH_STAND_INS = ("visitor", "address", "step", "purpose")


def assign_roles(
    cells: pl.DataFrame, settings: InputSettings, preset: Preset | None, file_name: str
) -> Roles:
    chosen = _chosen(cells.columns, settings, file_name)
    roles = dict(chosen)
    eligible = [name for name in cells.columns if not (preset and is_nested(name))]

    def free() -> list[str]:
        taken = {name for names in roles.values() for name in names}
        return [name for name in eligible if name not in taken]

    present = {comparable(name): name for name in reversed(cells.columns)}
    taken = {name for names in chosen.values() for name in names}
    for role, names in preset.roles.items() if preset else ():
        found = [present[name] for name in map(comparable, spelled(names)) if name in present]
        if found or not names:
            roles.setdefault(role, [name for name in dict.fromkeys(found) if name not in taken])
    if preset and "page" not in chosen and not any(cells[n].count() for n in roles.get("page", ())):
        roles.pop("page", None)
        # The customer sends page views of their own, so one of their properties names the page.
        if event := roles.get("event"):
            views = cells.filter(cells[event[0]].cast(pl.String).str.contains(PAGE_VIEW_EVENT))
            if found := _by_name(views, "page", cells.columns):
                roles["page"] = found
    for role in ROLES:
        left = free()
        if role == "outcome":
            left = [n for n in left if role in ranks_of(n) and may_be_outcome(cells[n], roles)]
        if role not in roles and (found := _by_name(cells, role, left)):
            roles[role] = found
    if "visitor" not in chosen:
        _drop_shared_ids(cells, roles)
    _find_paths(cells, roles, chosen, free(), settings)
    if not roles.get("path"):
        _find_pages(cells, roles, chosen, free())
        _find_times(cells, roles, chosen, free())
        _settle_requests(cells, roles, chosen)
    if roles.get("task"):
        roles["task"] = roles["task"] + design_columns(cells, free())
    if "step" not in roles and (step := next(_steps(cells, roles, free()), None)):
        roles["step"] = [step]
    return {role: names for role, names in roles.items() if names}


def is_request_log(roles: Roles) -> bool:
    return bool(roles.get("request") or (roles.get("status") and roles.get("method")))


def column_list(columns: list[str]) -> str:
    return ", ".join(columns[:30])


def named_column(name: str, columns: list[str], file_name: str) -> list[str]:
    """A list of one, or an empty one for "none"."""
    if found := column_called(name, columns):
        return [found]
    if name.casefold() == NO_COLUMN:
        return []
    raise MisfitError(f"{file_name} has no column {name}. It has {column_list(columns)}.")


def _chosen(columns: list[str], settings: InputSettings, file_name: str) -> Roles:
    chosen = {
        role: named_column(name, columns, file_name)
        for role, name in settings.chosen_columns().items()
    }
    # These would do the same job as the column that was chosen, or ruled out.
    rivals = {"page": "request", "visitor": "address", "time": "hour"}
    chosen |= {rival: [] for role, rival in rivals.items() if role in chosen}
    if chosen.get("time") == []:
        chosen.setdefault("date", [])
    return chosen


def _by_name(cells: pl.DataFrame, role: str, free: list[str]) -> list[str]:
    named = (name for name in free if role in ranks_of(name) and _fits(role, cells[name]))
    found = sorted(
        named, key=lambda name: (role != "page" and is_nested(name), ranks_of(name)[role])
    )
    if role in _WITH_STAND_INS or not found:
        return found
    if role == "event":  # a name says more than a code
        found = [name for name in found if not mostly(cells[name], NUMBER)] or found
    # A property that a few events have does not displace a field that most have.
    most = max(cells[name].count() for name in found)
    best = next(name for name in found if cells[name].count() * 2 >= most)
    is_partial = role == "page" and cells[best].has_nulls()
    return [best, *(name for name in found if is_partial and name != best)]


def _fits(role: str, column: pl.Series) -> bool:
    if not column.count():
        return role in ("address", "purpose", "user")
    if role in _OF_EVERY_RECORD and column.null_count() * 2 > len(column):
        return False
    if role in ("task", "outcome", "count") and is_nested(column.name):
        return False
    if role == "task" and column.n_unique() > _MOST_TASKS:  # the users' own, as in a to-do list
        return False
    if role in ("visitor", "session"):
        is_flag = plain(column.name) in ("trial", "member") and set(sample_of(column)) == {"0", "1"}
        is_path = plain(column.name) == "journey" and (holds_paths(column) or mostly(column, " "))
        if is_flag or is_path or share_of(column, _YES_OR_NO) == 1:
            return False
    pattern = _VALUES_BY_NAME.get(plain(column.name), _VALUES.get(role))
    return pattern is None or mostly(column, pattern)


def _drop_shared_ids(cells: pl.DataFrame, roles: Roles) -> None:
    """An id that all rows share, beside others that differ, is that of the site's own account."""
    ids = roles.get("visitor", [])
    shared = [name for name in ids if (cells[name].eq_missing(cells[name].first())).all()]
    rivals = (name for name in ids + roles.get("address", []) if name not in shared)
    if shared and any(sample_of(cells[name]).n_unique() > 2 for name in rivals):
        roles["visitor"] = [name for name in ids if name not in shared]


def holds_paths(column: pl.Series, share: float = 0.05) -> bool:
    texts = sample_of(column).str.replace(r"\?\S*$", "")
    return share_of(texts, rf"{ARROW}|\t|[\s;,|]/|^[^/].*[;,|]") > share


def _find_paths(
    cells: pl.DataFrame, roles: Roles, chosen: Roles, free: list[str], settings: InputSettings
) -> None:
    """Whether each row is a whole session, and in which columns."""
    owners = [cells[name] for role in ("session", "visitor") for name in roles.get(role, ())]
    is_one_row_each = not owners or owners[0].head(SAMPLE_ROWS).is_unique().all()
    page = next(iter(roles.get("page", ())), "")
    if "path" in chosen or (roles.get("status") and page):
        paths = chosen.get("path", [])
    elif "page" not in chosen and (steps := step_columns(cells.columns)):
        paths = steps
    elif page and (plain(page) == "path" or settings.path_separator):
        # With times and several rows for each visitor, `Home > Shoes` is the name of one page.
        may_be_paths = is_one_row_each or not roles.get("time") or roles.get("task")
        has_several = holds_paths(cells[page]) or (is_one_row_each and mostly(cells[page], " "))
        paths = [page] if settings.path_separator or (may_be_paths and has_several) else []
    elif page or roles.get("event") or roles.get("request"):
        paths = []
    else:
        marked = [
            name
            for name in free
            if is_one_row_each or roles.get("task")
            if share_of(cells[name], rf"{ARROW}|\t|\S[;|]\S|/\S*[ ,]/") >= 0.25
        ]
        named = [name for name in roles.get("path", ()) if not mostly(cells[name], r"^\d+$")]
        paths = named or (marked if len(marked) == 1 else [])
    roles["path"] = paths
    if not paths:
        roles["count"] = []
        return
    for role in roles.keys() - {"path", "visitor", "session", "task", "outcome", "count"}:
        roles[role] = []
    roles["step"] = []
    if "count" not in chosen:
        # Attribution tools count the journeys that converted apart from those that did not.
        halves = [
            name for name in free if re.fullmatch("(total)?(conv(ersions?)?|nulls?)", plain(name))
        ]
        is_counted = not any(mostly(cells[name], r"^[01]$") and len(halves) == 1 for name in halves)
        roles["count"] = [] if owners else roles.get("count") or halves * is_counted


def _find_pages(cells: pl.DataFrame, roles: Roles, chosen: Roles, free: list[str]) -> None:
    if "page" not in chosen and not roles.get("request"):
        lines = [
            name for name in roles.get("page", []) + free if mostly(cells[name], _REQUEST_LINE)
        ]
        roles["request"] = lines[:1]
    if (request := roles.get("request")) and not mostly(cells[request[0]], r"^([A-Z]+ |-$)"):
        roles["page"], roles["request"] = roles.get("page") or request, []
    elif request:
        roles["page"] = roles["query"] = []
        # Beside request lines, the other fields of a log are plain to see.
        for role, pattern in _LOG_FIELDS.items():
            found = [name for name in free if mostly(cells[name], pattern)]
            if role not in roles and (len(found) == 1 or role == "status"):
                roles[role] = found[:1]
    for name in free if roles.get("page") and "event" not in chosen else ():
        if plain(name) in ("type", "name", "kind", "hittype") and _names_views(cells[name]):
            roles["event"] = [name]
    # Events that say a page was viewed, but not which, would all be one page.
    event = roles.get("event")
    says_viewed = bool(event and share_of(cells[event[0]], PAGE_VIEW_EVENT) > 0.5)
    if "page" not in roles and not roles.get("request") and (says_viewed or not event):
        urls = [
            name
            for name in free
            if mostly(cells[name], URL) and not re.search("(?i)ref|from|prev|image|img", name)
        ]
        items = [name for name in free if re.fullmatch("(item|product|article)(id)?", plain(name))]
        roles["page"] = urls if len(urls) == 1 else [] if urls or event else items[:1]
        if says_viewed and not roles["page"] and "event" not in chosen:
            roles["event"] = []


def _names_views(column: pl.Series) -> bool:
    sample = sample_of(column)
    return sample.str.contains(r"(?i)^\$?page[ _-]?view$").any() or (
        "page" in sample and sample.is_in(["page", "screen", "track", "identify"]).all()
    )


def _find_times(cells: pl.DataFrame, roles: Roles, chosen: Roles, free: list[str]) -> None:
    """In the end, `date` has a column only where `time` has none, or has clock times."""

    def holds(role: str, pattern: str) -> bool:
        return bool(roles.get(role)) and mostly(cells[roles[role][0]], pattern)

    def best(names: list[str], pattern: str) -> list[str]:
        found = (name for name in names if mostly(cells[name], pattern))
        return sorted(found, key=lambda name: -sample_of(cells[name]).n_unique())[:1]

    free = [name for name in free if not DURATION_NAME.search(name)]
    if not (roles.get("year") and roles.get("month") and holds("date", r"^\d\d?$")):
        roles["year"] = roles["month"] = []
        if holds("date", r"^\d\d?$") and "date" not in chosen:
            del roles["date"]
    if (
        roles.get("time")
        and not roles.get("date")
        and share_of(cells[roles["time"][0]], DATE_ALONE) == 1
    ):
        roles["date"] = roles.pop("time")
    if "time" not in roles:
        timed = [
            name for name in free + roles.get("date", []) if not mostly(cells[name], DATE_ALONE)
        ]
        named = list(filter(TIME_NAME.search, timed))
        found = best(timed, _DATE_WITH_CLOCK) or best(named, f"{EPOCH}|{COMPACT}")
        roles["time"] = found or best(timed, CLOCK_ALONE)
    if roles["time"] or not (roles.get("hour") and roles.get("minute")):
        roles["hour"] = roles["minute"] = roles["second"] = []
    if roles["time"] and not holds(
        "time", rf"{CLOCK_ALONE}|^[0-2]\d[0-5]\d[0-5]\d$|^\d\d?\.\d\d\.\d\d$"
    ):
        roles["date"] = roles["year"] = roles["month"] = []
    elif "date" not in roles:
        of_a_person = re.compile("(?i)birth|sign|regist|cohort|first|last|expir|join|since")
        dates = free if roles["time"] or roles["hour"] else filter(TIME_NAME.search, free)
        roles["date"] = best([name for name in dates if not of_a_person.search(name)], DATE_ALONE)


def _settle_requests(cells: pl.DataFrame, roles: Roles, chosen: Roles) -> None:
    has_owner = any(roles.get(role) for role in ("address", "visitor", "session"))
    if not roles.get("status") and not roles.get("request"):
        roles |= {role: [] for role in _OF_REQUESTS}
    elif not has_owner and "visitor" not in chosen:  # old logs call the client "host"
        roles["address"] = roles.pop("site", [])
    if is_request_log(roles):
        roles |= {role: chosen.get(role, []) for role in ("task", "outcome", "event", "value")}
        # A server's "user" is whoever logged in, and mostly blank. Its visitors are addresses.
        if roles.get("address") and "visitor" not in chosen:
            accounts = roles.pop("visitor", [])
            roles["user"] = roles.get("user") or accounts[:1]
    ids = roles.get("visitor", [])
    # A row with both ids shows whose the rows are that have only the second.
    if len(ids) > 1 and "alias" not in roles and cells[ids[0]].has_nulls():
        roles["alias"] = ids[1:2]


def _steps(cells: pl.DataFrame, roles: Roles, free: list[str]) -> Iterator[str]:
    """Where no clock gives the order: the time since the session began, or a running number."""
    owners = [name for role in ("visitor", "session", "task") for name in roles.get(role, ())[:1]]
    if roles.get("time") or roles.get("hour") or not owners:
        return
    for name in free:
        if share_of(cells[name], NUMBER) < 1 or DURATION_NAME.search(name):
            continue
        rows = pl.DataFrame(
            {"owner": cells[owners].hash_rows(), "number": cells[name].cast(pl.Int64, strict=False)}
        )
        number = pl.col("number").sort()
        runs = rows.group_by("owner").agg(
            size=pl.len(), is_running=(number.diff() == 1).all() & (number.first() <= 1)
        )
        counts_up = runs["is_running"].all() and (runs["size"] > 2).any()
        if counts_up or re.search(r"(?i)time|elapsed|offset|milli|(\b|_)(ms|secs?)\b", name):
            yield name
