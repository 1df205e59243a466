"""Which other columns of a table describe a session. None that could identify a person does."""

import re
from collections.abc import Sequence

import polars as pl

from navcore.ingest.detect.columns import KNOWN_NAMES, is_request_log, plain, segment_name
from navcore.ingest.formats.cells import SAMPLE_ROWS
from navcore.ingest.records import ATTRIBUTE

MAX_VALUES = 50
_LONGEST_VALUE = 200
_PERSONAL = re.compile(
    r"mail|phone|addr|street|postcode|postal|zip|birth|token|secret|password|cookie|uuid|guid|"
    r"ssn|iban|search|query|keyword|latitude|longitude|useragent|comment|feedback|remark|"
    r"contact|passport|telefon|fingerprint|imei|(hash|handle|kunde|benutzer|author|edby|lat|lng)$|"
    r"^(lon|idf[av]|adid|gaid)$|"
    r"^(dob|tel|mobile|mobileno|notes?|(pr[eé])?nom|nombre|apellidos?|(cog)?nome|\w*naam|navn|namn)$|"
    r"(user|customer|client|person|participant|member|account|visitor|login|owner|employee|student)"
    r"(id|number|no|key)?$"
)
# Any other column that is called a name is taken for a person's.
_NAME_OF_A_THING = re.compile(
    r"(app|browser|campaign|channel|city|country|device|experiment|group|os|plan|segment|site|"
    r"test|variant)name"
)
# E-mail, IPv4 and IPv6 addresses, URLs and phone numbers.
_PERSONAL_VALUE = (
    r"\S@\S+\.\w|\d+\.\d+\.\d+\.\d+|^[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:]+$|://|^\+?[\d ()"
    r"-]{10,}\d$"
)


def session_attributes(
    cells: pl.DataFrame, header: Sequence[str], roles: dict[str, int]
) -> pl.DataFrame:
    owners = [cells.to_series(roles[role]) for role in ("visitor", "session") if role in roles]
    chosen: dict[str, pl.Series] = {}
    for position, name in enumerate(header):
        column, segment = cells.to_series(position), segment_name(name)
        if position in roles.values():
            is_wanted = position == roles.get("task")
        else:
            is_plain = not is_request_log(roles) and may_be_attribute(name)
            is_wanted = segment is not None or (is_plain and _has_few_values(column, owners))
        column = column.cast(pl.String) if is_wanted else column
        if is_wanted and _is_harmless(column, is_task=position == roles.get("task")):
            own_name = segment is None or may_be_attribute(name)
            chosen.setdefault(f"{ATTRIBUTE}{name.casefold() if own_name else segment}", column)
    return pl.DataFrame(height=len(cells)).with_columns(**chosen)


def may_be_attribute(name: str) -> bool:
    """False for a column that could identify a person, repeats a role or lies inside an object."""
    spelled = plain(name)
    is_id = re.search(r"(\b|_)(?i:id$|ip(\b|_))|[a-z]I[dDpP]$", name) is not None
    is_name = spelled.endswith("name") and not _NAME_OF_A_THING.fullmatch(spelled)
    is_role = spelled in KNOWN_NAMES and spelled not in ("status", "response", "purpose", "code")
    is_nested = re.search(r"\w\.[\w$\[]", name) is not None
    return bool(spelled) and not (
        is_id or is_name or is_role or is_nested or _PERSONAL.search(spelled)
    )


def _is_harmless(column: pl.Series, *, is_task: bool) -> bool:
    """Free text can hold anything. But the wording of a task is the researcher's own."""
    values = column.drop_nulls().unique().str
    is_free_text = not is_task and (values.len_bytes() > _LONGEST_VALUE).any()
    return not (is_free_text or values.contains(_PERSONAL_VALUE).any())


def _has_few_values(column: pl.Series, owners: list[pl.Series]) -> bool:
    if column.head(SAMPLE_ROWS).n_unique() > MAX_VALUES + 1:
        return False
    values = column.drop_nulls().n_unique()
    # One value for each visitor or session is an id under another name.
    is_id = values > 4 and any(values == owner.n_unique() for owner in owners)
    return 0 < values <= MAX_VALUES and not is_id
