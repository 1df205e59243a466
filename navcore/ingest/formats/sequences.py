"""Ready-made sessions: one to a line, or the UCI MSWeb and MSNBC files."""

import csv
import re
from collections import Counter

import polars as pl

from navcore.ingest.io.limits import MAX_RECORDS, check_size
from navcore.ingest.records import Batch, Layout

ARROW = r"-+>|=>|→|⇒|➔|»|>"
_BACK = "<"
_MSWEB = re.compile(r'^C,"?\d+"?,\d+\s*\nV,\d+,1', re.MULTILINE)
_MSNBC = re.compile(r"\s*% Different categories[^\n]*\s+([^\n]+)\s+% Sequences:")
_SPMF_NAME = re.compile(r"^@ITEM=(\d+)=(.*\S)", re.MULTILINE)
# A word with a number, set apart by a colon, by the URL after it, or by a mark that is no arrow.
_LABEL = (
    r"^((?:[A-Za-z]+ )?[\w-]*\d[\w-]*)"
    rf"(?::\s+(?<rest>.)|[\s,;]+(?<url>/|https?:)|[\t,;] *(?<steps>[^\t,;]*({ARROW})))"
)
_LINES_TO_JUDGE = 2000


def is_msweb(text: str) -> bool:
    return _MSWEB.search(text[: 2**18]) is not None


def read_msweb(text: str) -> Batch:
    """Areas go by their titles. Two areas with one title are told apart by their URLs."""
    lines = pl.read_lines(text.encode())["line"]
    areas = [row for row in csv.reader(lines.filter(lines.str.starts_with("A,"))) if len(row) > 4]
    uses = Counter(row[3] for row in areas)
    titles = {row[1]: row[3] if uses[row[3]] == 1 else f"{row[3]} ({row[4]})" for row in areas}
    area = lines.str.extract(r"^V,(\d+),")
    events = pl.DataFrame(
        {"url": area.replace(titles), "session": lines.str.starts_with("C,").cum_sum()}
    )
    return Batch(events.drop_nulls(), Layout("UCI MSWeb", ready_made=True, in_click_order=False))


def read_sequences(text: str, file_name: str) -> Batch:
    categories = _MSNBC.match(text)
    lines = pl.read_lines(
        text[categories.end() if categories else 0 :].replace("\xa0", " ").encode(), name="path"
    )
    path = pl.col("path")
    lines = lines.select(path.str.strip_chars()).filter(
        path != "", ~path.str.contains(r"^(#( |$)|%( |$)|@[A-Z]+|```)")
    )
    events = split_paths(lines.select(_without_labels(lines["path"])), file_name)
    if categories:
        names = {str(number): name for number, name in enumerate(categories[1].split(), 1)}
    else:
        names = dict(_SPMF_NAME.findall(text)) if "@ITEM=" in text else {}
    return Batch(
        events.with_columns(pl.col("url").replace(names)) if names else events,
        Layout("UCI MSNBC" if categories else "sequences", ready_made=True),
    )


def _without_labels(paths: pl.Series) -> pl.Series:
    """In `P1: home > cart`, the first word names the session. It differs from line to line."""
    labels = paths.head(_LINES_TO_JUDGE).str.extract(_LABEL)
    if len(labels) < 2 or labels.has_nulls() or not labels.is_unique().all():
        return paths
    return paths.str.replace(_LABEL, "${rest}${url}${steps}")


def split_paths(rows: pl.DataFrame, file_name: str) -> pl.DataFrame:
    """One event for each page in the `path` column. Other columns are repeated."""
    path, url = pl.col("path"), pl.col("url")
    first = rows["path"].head(_LINES_TO_JUDGE)
    # SPMF closes each item with -1 and each line with -2, and may put a time such as <0> in front.
    is_spmf = first.str.ends_with(" -2").all()
    if is_spmf and first.str.starts_with("<").any():
        rows = rows.with_columns(path.str.replace_all(r"<\d+>", ""))
    if first.str.contains(r"^(\[.*\]|\{.*\})$").all():  # lists, as programs print them
        rows = rows.with_columns(
            path.str.strip_chars("[]{}'\"").str.replace_all(r"""['"]?, *['"]?""", "\t") + "\t"
        )
    sample = rows["path"].gather_every(len(rows) // _LINES_TO_JUDGE + 1)
    if sample.str.contains(ARROW).sum() * 20 > len(sample) and not sample.str.contains("\t").all():
        pages = path.str.replace_all(ARROW, "\t").str.split("\t")
    elif sample.str.contains('"', literal=True).any():
        pages = path.str.extract_all(f' *"[^"]*"|[^{_separator(sample)}]+')
    else:
        pages = path.str.split(_separator(sample))
    if rows["path"].str.len_bytes().cast(pl.Int64).sum() > MAX_RECORDS:
        slices = rows.iter_slices(_LINES_TO_JUDGE * 10)
        check_size(file_name, sum(part.select(pages.list.len().sum()).item() for part in slices))
    events = (
        rows.with_row_index("session")
        .with_columns(url=pages)
        .drop("path")
        .explode("url")
        .with_columns(url.str.strip_chars(' \t"'))
        .filter(url != "")
    )
    if is_spmf:
        events = events.filter(~url.is_in(["-1", "-2"]))
    return _with_back_clicks_resolved(events) if (events["url"] == _BACK).any() else events


def _separator(sample: pl.Series) -> str:
    """Names may hold spaces, and now and then a comma, so the rarer marks are asked first."""
    lines = {mark: sample.str.contains(mark, literal=True).sum() for mark in "\t;|, "}
    most = max(lines.values())
    return next(mark for mark, count in lines.items() if count * 4 > most or mark == " ")


def _with_back_clicks_resolved(events: pl.DataFrame) -> pl.DataFrame:
    """A back click becomes the page returned to, as the browser's history has it."""
    affected = events.select((pl.col("url") == _BACK).any().over("session")).to_series().arg_true()
    pages: list[str | None] = []
    history: list[str] = []
    current = None
    for session, page in events[affected].select("session", "url").iter_rows():
        if session != current:
            current, history = session, []
        if page != _BACK:
            history.append(page)
        elif len(history) > 1:
            history.pop()
        pages.append(history[-1] if history else None)
    resolved = events["url"].clone().scatter(affected, pl.Series(pages, dtype=pl.String))
    return events.with_columns(url=resolved).drop_nulls("url")
