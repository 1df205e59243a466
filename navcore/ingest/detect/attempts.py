"""What a table says about each attempt: its outcome, and whose it was."""

import re
from collections.abc import Mapping, Sequence

import polars as pl

from navcore.core.outcomes import Meaning, meaning_of
from navcore.core.settings.input import InputSettings
from navcore.ingest.detect.column_names import plain, ranks_of
from navcore.ingest.formats.cells import sample_of

_MOST_OUTCOMES = 20
_PARTICIPANT = r"participant|respondent|subject|tester"
_DESIGN = r"(design|prototype|condition|variant)(name|id)?"


def may_be_outcome(column: pl.Series, roles: Mapping[str, Sequence[str]]) -> bool:
    """Outside a study, a name such as `result` or `failed` is about something else."""
    has_task = bool(roles.get("task"))
    is_study = has_task or any(re.search(_PARTICIPANT, plain(n)) for n in roles.get("visitor", ()))
    is_plain = bool(re.search("success|correct|outcome", plain(column.name)))
    if not is_study and not (is_plain and (roles.get("session") or not roles.get("visitor"))):
        return False
    values = sample_of(column).unique()
    if len(values) > _MOST_OUTCOMES:
        return False
    # Words that mean nothing yet are still shown in the plan, where they can be mapped.
    return (has_task and is_plain) or any(meaning_of(v, column.name) != "unknown" for v in values)


def design_columns(cells: pl.DataFrame, free: Sequence[str]) -> list[str]:
    """One who tries a task on two designs makes two attempts."""
    named = (name for name in free if re.fullmatch(_DESIGN, plain(name)))
    return [name for name in named if not cells[name].has_nulls()]


def outcome_meanings(column: pl.Series, settings: InputSettings) -> dict[str, Meaning]:
    """The commonest values, and any that the settings name."""
    given: dict[Meaning, tuple[str, ...]] = {
        "success": settings.success_values,
        "failure": settings.failure_values,
        "unknown": settings.unknown_values,
    }
    chosen = {value.casefold(): meaning for meaning, values in given.items() for value in values}
    counts = column.cast(pl.String).fill_null("").alias("value").value_counts()
    values = counts.sort("count", "value", descending=[True, False])["value"][:_MOST_OUTCOMES]
    unseen = chosen.keys() - {value.casefold() for value in values}
    return {
        value: chosen.get(value.casefold()) or meaning_of(value, column.name)
        for value in (*values, *sorted(unseen))
    }


def own_id_columns(roles: Mapping[str, Sequence[str]], settings: InputSettings) -> dict[str, str]:
    """Ids cost time and memory in a large table, so outside a study they are read on request."""
    if not (settings.keep_ids or roles.keys() & {"task", "outcome"}):
        return {}
    return {
        title: roles[role][0]
        for role, title in (("visitor", "participant"), ("session", "session id"))
        if role in roles and ranks_of(roles[role][0]).keys() & {"address", "visitor"} != {"address"}
    }
