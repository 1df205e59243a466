"""The settings for reading files."""

from typing import Literal

from navcore.core.settings.section import Section


class InputSettings(Section, frozen=True):
    """How to read files. An empty text means: recognise it from the content."""

    page_column: str = ""
    time_column: str = ""
    visitor_column: str = ""
    session_column: str = ""
    date_order: Literal["auto", "day-first", "month-first"] = "auto"
    # Of the times in a table that name none.
    time_zone: str = "UTC"
    log_format: str = ""
