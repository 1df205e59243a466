"""A study as tables, in HTML that needs no script. Their look is in cards.css."""

from collections.abc import Iterable, Sequence
from html import escape

from navcore.charts.style import BLUE, GREY, RED, nth_colour
from navcore.core.stats import Share
from navcore.core.wording import distinct_labels, duration, letter, percent, readable
from navcore.studies.measures import Measures
from navcore.studies.sides import Sides, TaskSides
from navcore.studies.study import Study, Task

MEASURES_KEY = (
    "Success is among the known outcomes, with its 95% Wilson interval. Direct attempts never come "
    "back to a page, and backtracks are the mean number of such returns. Time (the median), extra "
    "clicks and Smith's lostness (means) are of the successful attempts, or of all where no "
    "outcome is recorded. Lostness is 0 on a shortest route."
)
_TITLES = (
    "Attempts",
    "Success",
    "Direct",
    "Time",
    "Extra clicks",
    "Backtracks",
    "Lostness",
    "First click",
)


def task_table(study: Study, most: int) -> str:
    return _measures_table([(task.name, task.measures) for task in study.tasks[:most]], "Task")


def sides_tables(sides: Sides, most: int) -> str:
    return "".join(_sides_of(task, sides) for task in sides.tasks[:most])


def _sides_of(task: TaskSides, sides: Sides) -> str:
    difference = ""
    if gap := task.difference:
        difference = (
            f"Success differs by {100 * gap.estimate:+.0f} points ({100 * gap.low:+.0f} to "
            f"{100 * gap.high:+.0f}), which "
            + ("is more than chance." if task in sides.differing else "could be chance.")
        )
    uses = (
        [
            f'<span class="letter" style="--own:{nth_colour(use.label)}">'
            f"{letter(use.label) if use.label >= 0 else '&nbsp;'}</span> {escape(use.name)}",
            *(
                _bar(share, nth_colour(use.label))
                + f" {share.hits:,} take it"
                + f", {success.hits:,} succeed" * bool(success.total)
                for share, success in zip(use.shares, use.successes, strict=True)
            ),
        ]
        for use in task.strategies
    )
    return (
        f'<div class="task-sides"><div class="headline"><strong>{escape(task.name)}</strong>'
        f'<span class="facts">{difference}</span></div>'
        + _measures_table(list(zip(sides.names, task.measures, strict=True)), sides.attribute)
        + _table(["Strategy", *sides.names], uses)
        + "</div>"
    )


def _measures_table(rows: Sequence[tuple[str, Measures]], title: str) -> str:
    labels = distinct_labels((readable(own.first_click) for _, own in rows), 26)

    def cells(name: str, own: Measures) -> list[str]:
        low, high = own.success.interval
        success = (
            f"{_bar(own.success, BLUE, (low, high))} <b>{escape(percent(own.success.value))}</b> "
            f"<small>{own.success.hits:,} of {own.success.total:,}, {low:.0%} to {high:.0%}"
            + f"; {own.unknown:,} unknown" * bool(own.unknown)
            + "</small>"
        )
        correct = own.correct_first_click
        first = f"{labels[readable(own.first_click)]} {percent(own.first_click_share.value)}"
        return [
            escape(readable(name)),
            f"{own.attempts:,}",
            success if own.success.total else "<small>not recorded</small>",
            escape(percent(own.directness.value)),
            "" if own.median_seconds is None else duration(own.median_seconds),
            "" if own.extra_clicks is None else f"{own.extra_clicks:.1f}",
            f"{own.backtracks:.2f}",
            "" if own.lostness is None else f"{own.lostness:.2f}",
            escape(first) * bool(own.first_click)
            + (f" <small>{escape(percent(correct.value))} right</small>" if correct else ""),
        ]

    return _table([title.capitalize(), *_TITLES], (cells(*row) for row in rows))


def _table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are HTML already."""
    head = "".join(f"<th>{escape(title)}</th>" for title in titles)
    body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    return f'<div class="measures"><table><tr>{head}</tr>{body}</table></div>'


def _bar(share: Share, colour: str, interval: tuple[float, float] | None = None) -> str:
    whisker = ""
    if interval:
        whisker = f'<u style="left:{interval[0]:.1%};right:{1 - interval[1]:.1%}"></u>'
    bar = f'<i style="width:{share.value:.1%};background:{colour}"></i>'
    return f'<span class="rate">{bar}{whisker}</span>'


def turn_table(task: Task, who: Sequence[str] = ()) -> str:
    """The wrong turns, then the suspects. `who` has the people who took each."""
    turns = task.turns.listed
    rows = [
        [
            escape(readable(turn.text)),
            f"{_bar(turn.harmed, RED if turn.verdict == 'clear' else GREY)} {turn.harm_text}",
            f"{_bar(turn.others, GREY)} {turn.others.hits:,} of {turn.others.total:,}",
            f"<b>wrong turn</b> <small>{_p_text(turn.p_value)}</small>"
            if turn.verdict == "clear"
            else turn.verdict,
            *(f'<span class="who">{escape(names)}</span>' for names in who[place : place + 1]),
        ]
        for place, turn in enumerate(turns)
    ]
    titles = [
        "Click",
        "Those who choose it",
        "Others on that page",
        "Verdict",
        *["Who"] * bool(who),
    ]
    return _table(titles, rows) if rows else ""


def _p_text(p_value: float) -> str:
    return "p &lt; 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"
