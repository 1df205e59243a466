"""The settings for reading files."""

from typing import Literal

from navcore.core.settings.section import Section

# As the name of a column, this says that none plays the role.
NO_COLUMN = "none"
# Each has a setting ROLE_column.
COLUMN_ROLES = (
    *("page", "event", "visitor", "session", "time", "date"),
    *("step", "path", "count", "task", "outcome", "value"),
)


class InputSettings(Section, frozen=True):
    """How to read files. An empty text means: recognise it from the content."""

    page_column: str = ""
    event_column: str = ""
    visitor_column: str = ""
    session_column: str = ""
    # Dates with times, or clock times that go with `date_column`.
    time_column: str = ""
    date_column: str = ""
    step_column: str = ""
    # A whole session in each cell, and how many sessions took that path.
    path_column: str = ""
    count_column: str = ""
    task_column: str = ""
    outcome_column: str = ""
    # What these values of the outcome column mean, whatever their words suggest. "" is a blank.
    success_values: tuple[str, ...] = ()
    failure_values: tuple[str, ...] = ()
    unknown_values: tuple[str, ...] = ()
    value_column: str = ""
    attribute_columns: tuple[str, ...] = ()
    header_row: Literal["auto", "first", "none"] = "auto"
    row_order: Literal["auto", "oldest-first", "newest-first"] = "auto"
    path_separator: str = ""
    date_order: Literal["auto", "day-first", "month-first"] = "auto"
    # Of the times in a table that name none.
    time_zone: str = "UTC"
    log_format: str = ""
    # The file's own participant and session ids go into downloads. A study's are always on screen.
    keep_ids: bool = False

    def for_any_file(self) -> "InputSettings":
        """Without what describes the layout of particular files."""
        return InputSettings(
            date_order=self.date_order, time_zone=self.time_zone, keep_ids=self.keep_ids
        )

    def chosen_columns(self) -> dict[str, str]:
        """The roles for which a column, or none, is named."""
        return {role: name for role in COLUMN_ROLES if (name := getattr(self, f"{role}_column"))}
