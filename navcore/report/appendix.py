"""The report's last sections: links worth considering, and how far to trust it."""

from collections import Counter
from dataclasses import dataclass

from navcore.charts.tables import html_table
from navcore.core.errors import InputError
from navcore.core.ledger import ROBOTS, title_of
from navcore.core.settings import DEFAULTS
from navcore.core.settings.models import TITLES
from navcore.core.wording import counted, listed, percent, rate_text
from navcore.project import Project

_MOST_LINKS = 8
_LEFT_OUT = {
    "asset": "pictures, scripts and styles",
    "error": "failed requests",
    "excluded": "traffic that the settings exclude",
    "staff": "staff",
    "unreadable": "records that could not be read",
    "no visitor": "records that name no visitor",
} | dict.fromkeys(ROBOTS, "robots")


def links(project: Project) -> str:
    if project.selected.is_study or not project.selected.in_click_order:
        return ""
    table = project.suggested_links(shortcuts=_MOST_LINKS).to_frame()
    table = table.set_axis(["from", "views", "to", "get there within 3 clicks", "directly"], axis=1)
    is_rare = table[["from", "to"]].isin([*project.placeholders]).any(axis=1)
    table = table[~is_rare][["from", "to", "views", *table.columns[3:]]]
    return html_table(table, "links") if len(table) else ""


@dataclass(frozen=True)
class Trust:
    project: Project

    @property
    def amount(self) -> str:
        project = self.project
        sessions, period = project.selected, project.overview().period
        days = f" over {counted((period[1] - period[0]).days + 1, 'day')}" if period else ""
        text = f"This rests on {counted(len(sessions), 'session')}{days}."
        text += " A session is one visit, not one person."
        text += " The data has no times, so it cannot show when anything happened." * (not period)
        if project.goal and project.goal_rate.total:
            low, high = project.goal_rate.interval
            text += (
                f" With {counted(project.goal_rate.hits, 'goal')}, chance alone could put the goal "
                f"rate anywhere from {low:.1%} to {high:.1%}."
            )
        return text

    @property
    def left_out(self) -> str:
        ledger, kinds = self.project.ledger, Counter[str]()
        for reason, count in ledger.losses.items():
            kinds[_LEFT_OUT.get(reason, "repeats and other records that are no page view")] += count
        if not kinds:
            return f"All {counted(ledger.read, 'record')} were used."
        parts = [
            f"{kind} ({rate_text(count / ledger.read)})" for kind, count in kinds.most_common()
        ]
        return (
            f"Of {counted(ledger.read, 'record')}, {percent(ledger.kept / ledger.read)} were a "
            f"person viewing a page. The rest were left out: {listed(parts)}."
        )

    @property
    def unseen(self) -> str:
        text = (
            "The data shows what people did, not why. It cannot show what they read, what they "
            "did on another device, or how long they stayed on their last page. A finding says "
            "where to look, and does not prove a cause."
        )
        if inserted := self.project.ledger.inserted:
            text += (
                " A server is not told when someone goes back, so "
                f"{counted(inserted, 'such view')} were inferred from the next click."
            )
        return text

    def records(self) -> str:
        import pandas as pd

        ledger = self.project.ledger
        rows = [("read", ledger.read), *((title_of(why), n) for why, n in ledger.losses.items())]
        table = pd.DataFrame(
            [*rows, ("kept as page views", ledger.kept)], columns=["records", "count"]
        )
        return html_table(table, "records", len(table))


def scores(project: Project) -> tuple[str, str]:
    """A sentence and a table, or why there is none."""
    import pandas as pd

    try:
        found = project.changed(evaluation=DEFAULTS.evaluation).evaluate(
            models=("anchored", "markov", "popular")
        )
    except InputError as error:
        return str(error), ""
    rows = [
        (TITLES[name], own.recall[0], own.recall[found.short_list - 1])
        for name, own in found.scores.items()
    ]
    titles = [
        "model",
        "share right at the first guess",
        f"share right within {found.short_list}",
    ]
    text = (
        "Every count above comes straight from the sessions. A model, the anchored automaton, "
        "only suggests where the way in matters, and makes what-if estimates. It was tested on "
        f"{found.split.description} by hiding a page and asking for it."
    )
    return text, html_table(pd.DataFrame(rows, columns=titles), "scores")
