"""Which other columns describe a session. `core.privacy` decides which of them may be shared."""

import re

import polars as pl

from navcore.core.settings.input import InputSettings
from navcore.ingest.detect.column_names import SEGMENT_OF, is_nested, plain, ranks_of
from navcore.ingest.detect.roles import DATE, Roles, is_request_log, named_column
from navcore.ingest.formats.cells import SAMPLE_ROWS, mostly
from navcore.ingest.formats.owners import ADDRESS
from navcore.ingest.formats.presets import Preset

MAX_VALUES = 50
_LONGEST_VALUE = 200
_ID_NAME = r"(\b|_)(?i:[gu]?u?ids?|idf[av]|token|secret|password|hash)$|[a-z]I[dD]$|^id[A-Z_]"
_FREE_TEXT_NAME = r"(?i)comment|feedback|remark|description|message|(\b|_)(notes?|query|keywords?)$"
# With URLs and phone numbers.
_ADDRESS = ADDRESS + r"|://|^\+?[\d ()-]{10,}\d$"
# Columns that would have played one of these roles, had a better one not been there.
_SAME_JOB = {"page", "request", "time", "date", "agent", "referrer", "address", "identity"}


def choose_attributes(
    cells: pl.DataFrame, roles: Roles, settings: InputSettings, preset: Preset | None, file: str
) -> tuple[dict[str, str], dict[str, str]]:
    """The column behind each attribute, and the reason why each other column is left out."""
    attributes = {"task": roles["task"][0]} if "task" in roles else {}
    attributes |= {name.casefold(): name for name in roles.get("task", ())[1:]}
    for name in roles.get("outcome", ()):
        attributes["outcome" if settings.outcome_column else name.casefold()] = name
    chosen = [
        one
        for name in settings.attribute_columns
        for one in named_column(name, cells.columns, file)
    ]
    used = {name for names in roles.values() for name in names}
    left_out = {}
    for name in cells.columns:
        if name in attributes.values() or (name in used and name not in chosen):
            continue
        if settings.attribute_columns:
            reason = "" if name in chosen else "not chosen"
        else:
            reason = _reason_against(cells, name, roles, preset)
        is_renamed = plain(name) in SEGMENT_OF and (preset or is_nested(name))
        title = (
            SEGMENT_OF[plain(name)] if is_renamed else name.casefold().rpartition("properties.")[2]
        )
        if reason or title in attributes:
            left_out[name] = reason or "not needed"
        else:
            attributes[title] = name
    return attributes, left_out


def _reason_against(cells: pl.DataFrame, name: str, roles: Roles, preset: Preset | None) -> str:
    column, is_segment = cells[name], plain(name) in SEGMENT_OF
    is_vendors = preset is not None and not re.search(preset.own_fields, name)
    if not is_segment and (is_vendors or _SAME_JOB & ranks_of(name).keys()):
        return "not needed"
    if not column.count():
        return "empty"
    if re.search(_ID_NAME, name):
        return "ids"
    if not is_segment and (
        column.head(SAMPLE_ROWS).n_unique() > MAX_VALUES + 1
        or column.drop_nulls().n_unique() > MAX_VALUES
    ):
        return f"more than {MAX_VALUES} values"
    values = column.drop_nulls().unique().cast(pl.String)
    if mostly(values, rf"{DATE}.\d\d?:\d\d"):
        return "times"
    if values.str.contains(_ADDRESS).any():
        return "addresses"
    if re.search(_FREE_TEXT_NAME, name) or (values.str.len_bytes() > _LONGEST_VALUE).any():
        return "free text"
    if is_segment:
        return ""
    owners = [
        cells[names[0]] for role in ("session", "visitor", "address") if (names := roles.get(role))
    ]
    # One value for each visitor or session is an id under another name.
    if len(values) > 4 and any(_is_one_to_one(column, owner) for owner in owners):
        return "ids"
    # Logs and properties hold much that is about the one request or event.
    if owners and (is_nested(name) or is_request_log(roles)) and not _is_steady(column, owners[0]):
        return "not about the session"
    return ""


def _is_one_to_one(column: pl.Series, owner: pl.Series) -> bool:
    count = column.n_unique()
    if owner.head(SAMPLE_ROWS).n_unique() > count:
        return False
    return count == owner.n_unique() == pl.DataFrame({"a": column, "b": owner}).n_unique()


def _is_steady(column: pl.Series, owner: pl.Series) -> bool:
    rows = pl.DataFrame({"value": column, "owner": owner}).head(10 * SAMPLE_ROWS).drop_nulls()
    values = (
        rows.group_by("owner").agg(pl.col("value").n_unique(), pl.len()).filter(pl.col("len") > 1)
    )
    return column.count() * 2 >= len(column) and (values["value"] > 1).sum() * 5 <= len(values)
