"""How a file is read. Project files store these, so a new field needs a default."""

from collections import defaultdict
from collections.abc import Iterable

import msgspec

from navcore.core.outcomes import Meaning
from navcore.core.settings.input import COLUMN_ROLES
from navcore.core.wording import counted, listed

SEPARATOR_NAMES = {
    ">": "arrows",
    ",": "commas",
    ";": "semicolons",
    "\t": "tabs",
    " ": "spaces",
    "|": "bars",
    " / ": "slashes",
}
_SHOWN_ROLES = ("request", *COLUMN_ROLES, "address")


class ReadPlan(msgspec.Struct, frozen=True, kw_only=True):
    """Detection writes it, and conversion only follows it.

    It holds names of columns, and no value from the file but the words for outcomes.
    """

    file: str
    format: str
    # Why nothing was read from the file, such as "an error log".
    passed_over: str = ""
    # The column that plays each role.
    columns: dict[str, str] = {}
    # These fill in where that one is empty. Further steps break ties, further counts are added,
    # and further path columns each hold one more page.
    further_columns: dict[str, tuple[str, ...]] = {}
    # The column behind each session attribute, and why each other column is not used.
    attributes: dict[str, str] = {}
    left_out: dict[str, str] = {}
    # What each value of the outcome column means. "" is a blank.
    outcomes: dict[str, Meaning] = {}
    # The column behind each id that the analyst may see.
    own_ids: dict[str, str] = {}
    # For a role, the name of a function in `formats.presets.DECODERS`.
    decoders: dict[str, str] = {}
    # A strftime layout, or one of the kinds in `formats.times`.
    time_layout: str = ""
    date_order: str = ""
    time_zone: str = "UTC"
    row_order: str = "oldest-first"
    path_separator: str = ""
    # Whether each line of sequences starts with the name of its session.
    has_labels: bool = False
    # The roles whose ids stand only in the first of their rows, as merged cells leave them.
    filled_down: tuple[str, ...] = ()
    na_is_an_id: bool = False
    # Whether even a short session id is one session, whatever visitor id stands beside it.
    has_unique_session_ids: bool = False
    # Whether an event's id also tells it from a retry that arrives later.
    has_unique_event_ids: bool = True
    # True where the file already holds sessions, to which no rule applies.
    ready_made: bool = False
    in_click_order: bool = True
    ignores_case: bool = False

    def columns_of(self, role: str) -> tuple[str, ...]:
        first = self.columns.get(role)
        return (first, *self.further_columns.get(role, ())) if first else ()

    def columns_in_use(self) -> set[str]:
        by_role = (name for role in self.columns for name in self.columns_of(role))
        return {*by_role, *self.attributes.values()}

    def changed(self, **changes: object) -> "ReadPlan":
        return msgspec.structs.replace(self, **changes)


def describe_plans(plans: Iterable[ReadPlan]) -> list[str]:
    """A line for each way in which files were read, and one for each file passed over."""
    files, passed_over = defaultdict(list), []
    for plan in plans:
        if plan.passed_over:
            passed_over.append(f"{plan.file} was passed over: it is {plan.passed_over}.")
        else:
            files[_description(plan)].append(plan.file)
    return [
        f"{first}{' and ' + counted(len(others), 'more file') if others else ''}: {description}"
        for description, (first, *others) in files.items()
    ] + passed_over


def _outcome_words(plan: ReadPlan) -> str:
    values = defaultdict(list)
    for value, meaning in plan.outcomes.items():
        values[meaning].append(value or "a blank")
    return ", ".join(f"{listed(own, 'or')} means {meaning}" for meaning, own in values.items())


def _description(plan: ReadPlan) -> str:
    roles = [
        f"{role} = {' + '.join(plan.columns_of(role)[:3])}"
        + (" + …" if len(plan.columns_of(role)) > 3 else "")
        for role in _SHOWN_ROLES
        if role in plan.columns
    ]
    has_order = plan.ready_made or plan.columns.keys() & {"time", "hour", "date", "step"}
    separator = SEPARATOR_NAMES.get(plan.path_separator, plan.path_separator)
    remarks = {
        plan.format: True,
        ", ".join(roles): roles,
        _outcome_words(plan): plan.outcomes,
        f"dates are {plan.date_order}": plan.date_order,
        f"times are in {plan.time_zone}": plan.time_zone != "UTC",
        "no times, so the rows give the order": not has_order,
        "the newest row comes first": plan.row_order == "newest-first",
        f"pages are separated by {separator}": separator,
        "each line starts with a label": plan.has_labels,
        "merged cells are filled down": plan.filled_down,
        f"attributes: {', '.join(plan.attributes)}": plan.attributes,
    }
    by_reason = defaultdict(list)
    for name, reason in plan.left_out.items():
        by_reason[reason].append(name)
    left_out = "; ".join(f"{listed(names)} ({reason})" for reason, names in by_reason.items())
    reading = "; ".join(remark for remark, applies in remarks.items() if applies)
    return f"{reading}. Left out: {left_out}." if left_out else f"{reading}."
