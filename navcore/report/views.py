"""Results as the report shows them: a sentence and a picture."""

from typing import TYPE_CHECKING, NamedTuple

from navcore.charts.cards import behavior_cards
from navcore.charts.pictures import still_picture
from navcore.charts.studies import MEASURES_KEY, task_table, turn_table
from navcore.charts.tables import csv_link, html_table
from navcore.charts.task_graph import TaskGraph
from navcore.core.errors import InputError
from navcore.core.result import Result
from navcore.core.settings import DEFAULTS
from navcore.core.settings.report import Pin
from navcore.core.wording import letter, percent
from navcore.project import Project

if TYPE_CHECKING:
    from navcore.canonical.behaviors import BehaviorGroup
    from navcore.studies.study import Study

_MOST_GROUPS, _MOST_CARDS, _MOST_PAGES = 12, 10, 20


class Shown(NamedTuple):
    """A result as the report shows it. Only `picture` is HTML."""

    sentence: str
    picture: str = ""
    title: str = ""
    note: str = ""


def tasks(study: "Study") -> list[Shown]:
    shown = [
        Shown(
            f"{study.sentence} {study.note}",
            task_table(study, len(study.tasks)),
            note=MEASURES_KEY,
        )
    ]
    for task in study.tasks[:_MOST_GROUPS]:
        graph = TaskGraph(task)
        picture = graph.diagram() + turn_table(task)
        shown.append(
            Shown(task.turns.sentence, picture, task.name, f"{graph.key_text} {graph.caption}")
        )
    return shown


def pages(shared: Project) -> str:
    table = shared.pages().to_frame()
    table = table if shared.readable_level == "areas" else table[table["area"] != ""]
    return html_table(table.drop(columns=["area", "pages"]), "pages", _MOST_PAGES)


def funnel(shared: Project, name: str) -> Shown:
    found = shared.funnel(name=name)
    link = csv_link(found.to_frame(), "funnel")
    picture = f'{still_picture(found)}<p class="quiet">{link}</p>'
    return Shown(found.sentence, picture, name or "To the goal")


def behaviors(project: Project) -> tuple[str, list[Shown]]:
    own = project.settings.report.behaviors
    keys = own.differences(DEFAULTS.report.behaviors)
    chosen = ", ".join(f"{key.rstrip('_').replace('_', ' ')} = {getattr(own, key)}" for key in keys)
    note = f"Found with these settings: {chosen}." * bool(chosen)
    try:
        groups, earlier = project.report_behaviors(_MOST_GROUPS)
    except InputError as error:
        return str(error), []
    return note, [
        Shown(
            group.sentence,
            f'<div class="behaviors">{behavior_cards(group, _MOST_CARDS)}</div>',
            group.name * (len(groups) > 1),
            f"Each shows a real session{' of the baseline' * bool(earlier)}, counted with "
            "those that "
            "resemble it most. The percentages on the cards are shares of all sessions."
            + "".join(_shares_in(then) for then in earlier if then.name == group.name),
        )
        for group in groups
    ]


def _shares_in(baseline: "BehaviorGroup") -> str:
    shares = (f"{letter(one.label)} {percent(one.share_of_all)}" for one in baseline.behaviors)
    return f" In the baseline: {', '.join(shares)}."


def pinned(project: Project, pin: Pin) -> Shown:
    result, segment = project.pinned(pin)
    shown = of_result(result, times=pin.times)
    only = f" Only sessions where: {segment}." * bool(segment)
    return shown._replace(sentence=shown.sentence + only, note=pin.note)


def of_result(result: Result, *, times: bool = False) -> Shown:
    return Shown(result.sentence, still_picture(result, "table", "times" * times))
