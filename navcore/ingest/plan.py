"""How a file was read. Project files store these, so a new field needs a default."""

import msgspec


class ReadPlan(msgspec.Struct, frozen=True, kw_only=True):
    """It holds names of columns, and never a value from the file."""

    file: str
    format: str
    # The column that plays each role.
    columns: dict[str, str] = {}
