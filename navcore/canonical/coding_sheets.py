"""The sheet on which people sort attempts into strategies, and its way back into the data."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from navcore.canonical.groups import Groups
from navcore.canonical.site import Site
from navcore.core.arrays import Bools
from navcore.core.errors import InputError
from navcore.core.sessions import Sessions
from navcore.core.wording import PATH_SEPARATOR, path_text, shortened
from navcore.ingest.formats.presets import comparable
from navcore.ingest.formats.side_tables import Coding, FilledSheet

if TYPE_CHECKING:
    import pandas as pd

# A spreadsheet cuts a very long cell short.
_LONGEST_COMPARED = 10_000


def codings_of(site: Site, groups: Groups, usable: Bools, attribute: str = "") -> list[Coding]:
    """The usable attempts, grouped by an attribute or with coder and group left blank."""
    sessions = site.sessions
    labels = sessions.attributes[attribute].texts() if attribute else [""] * len(sessions)
    return [
        Coding(groups.name(group), str(site.numbers[row]), sessions[row], attribute, labels[row])
        for group in range(len(groups))
        for row in groups.members(group).tolist()
        if usable[row]
    ]


def coding_sheet(codings: Sequence[Coding], everyone: Sessions) -> "pd.DataFrame":
    """With whatever own ids `everyone` has."""
    import pandas as pd

    sheet = pd.DataFrame(codings, columns=list(Coding._fields)).astype({"session": int})
    for place, (title, ids) in enumerate(everyone.own_ids.items(), 2):
        sheet.insert(place, title, ids.select(sheet["session"].to_numpy()).texts())
    return sheet.assign(path=[path_text(row.path) for row in codings])


def with_sheets(
    earlier: Sequence[Coding], sheets: Iterable[FilledSheet], sessions: Sessions
) -> tuple[Coding, ...]:
    """A named coder's later answer replaces their earlier one. A sheet with no name is a new coder.

    Raises InputError if a row belongs to no session of the data.
    """
    attempts, codings = _Attempts(sessions), {(row.coder, row.session): row for row in earlier}
    for sheet in sheets:
        found = [attempts.coding(row) for row in sheet.rows]
        if None in found:
            raise _for_other_data(sheet, found)
        rows = [row for row in found if row]
        if not rows[0].coder:
            rows = _under_a_new_name(rows, sheet.name, list(codings.values()))
        codings |= {(row.coder, row.session): row for row in rows}
    return tuple(codings.values())


def _under_a_new_name(rows: list[Coding], file: str, known: list[Coding]) -> list[Coding]:
    """The file's name, numbered if another sheet had it. The same sheet again adds nothing."""
    for number in range(1, len(known) + 2):
        name = file + f" ({number})" * (number > 1)
        named = [row._replace(coder=name) for row in rows]
        if {row for row in known if row.coder == name} in (set(), set(named)):
            break
    return named


def _for_other_data(sheet: FilledSheet, found: Sequence[Coding | None]) -> InputError:
    row = sheet.rows[found.index(None)]
    which = f"session {row['session']}" if row.get("session") else "no session"
    return InputError(
        f"{sheet.name} does not go with this data: {found.count(None):,} of its {len(found):,} "
        f"rows match no session. The first gives {which} the path "
        f"{shortened(row.get('path', ''), 120)}. It may be for other data, or for other page names."
    )


class _Attempts:
    """Finds a row's session by its ids. The path in the sheet only confirms it."""

    def __init__(self, sessions: Sessions) -> None:
        self._sessions = sessions
        self._tasks = sessions.attributes["task"].texts() if sessions.is_study else None
        self._ids = {comparable(title): ids.texts() for title, ids in sessions.own_ids.items()}

    def coding(self, row: dict[str, str]) -> Coding | None:
        for number in self._candidates(row):
            path, task = self._sessions[number], row.get("task", "")
            if not row.get("path") or _reads_as(row["path"], path_text(path)):
                if self._tasks and (not task or _reads_as(task, self._tasks[number])):
                    task = self._tasks[number]
                return Coding(task, str(number), path, row["coder"], row["group"].casefold())
        return None

    def _candidates(self, row: dict[str, str]) -> Iterator[int]:
        own = [(ids, row[title]) for title, ids in self._ids.items() if row.get(title)]

        def has_its_ids(number: int) -> bool:
            # A spreadsheet takes the zeros off the front of a number.
            return all(
                _ascii(ids[number]).lstrip("0") == _ascii(given).lstrip("0") for ids, given in own
            )

        numbered = re.fullmatch(r"(\d{1,12})(\.0)?", row.get("session", ""))
        if numbered and (number := int(numbered[1])) < len(self._sessions) and has_its_ids(number):
            yield number
        # Added data or another order of files renumbers the sessions, but own ids stay.
        if row.get("path") and (own or not row.get("session")):
            alike = filter(has_its_ids, self._by_path.get(_ascii(row["path"]), []))
            tasks, task = self._tasks, row.get("task", "")
            yield from sorted(alike, key=lambda n: bool(tasks and not _reads_as(task, tasks[n])))

    @cached_property
    def _by_path(self) -> dict[str, list[int]]:
        numbers: dict[str, list[int]] = {}
        for number, path in enumerate(self._sessions):
            numbers.setdefault(_ascii(path_text(path)), []).append(number)
        return numbers


def _reads_as(written: str, text: str) -> bool:
    """A sheet that has lost its arrows was saved in an encoding that loses other signs too."""
    if PATH_SEPARATOR.strip() in written:
        written, text = ("".join(one.lstrip("'").split()) for one in (written, text))
        return written[:_LONGEST_COMPARED] == text[:_LONGEST_COMPARED]
    return _ascii(written) == _ascii(text)


def _ascii(text: str) -> str:
    return re.sub(r"[^0-9A-Za-z]", "", text)[:_LONGEST_COMPARED]
