"""Ready-made sessions: one to a line, or the UCI MSWeb and MSNBC files."""

import csv
import re
from collections import Counter

import polars as pl

from navcore.ingest.io.categories import new_categories, per_distinct
from navcore.ingest.io.limits import MAX_RECORDS, check_size
from navcore.ingest.plan import ReadPlan
from navcore.ingest.records import Batch

ARROW = r"-+>|=>|→|⇒|➔|»|>"
# A word with a number in it, and the mark that sets it apart from the pages.
LABEL = r'^"?(?<label>(?:[A-Z][a-z]+ )?[\w-]*\d[\w-]*)"?(?<mark>:\s+|\s*[,;\t]\s*| +)'
# Lists as programs print them, which is their `path_separator`.
LIST = "list"
# SPMF closes each item with -1 and each line with -2, and may put a time such as <0> in front.
SPMF = "-1"
MSWEB = re.compile(r'^C,"?\d+"?,\d+\s*\nV,\d+,1', re.MULTILINE)
MSNBC = re.compile(r"\s*% Different categories[^\n]*\s+([^\n]+)\s+% Sequences:")
_SPMF_NAME = re.compile(r"^@ITEM=(\d+)=(.*\S)", re.MULTILINE)
_BACK = "<"
_ROWS_AT_ONCE = 20_000


def read_msweb(text: str, file_name: str) -> tuple[ReadPlan, Batch]:
    """Areas go by their titles. Two areas with one title are told apart by their URLs."""
    lines = pl.read_lines(text.encode())["line"]
    areas = [row for row in csv.reader(lines.filter(lines.str.starts_with("A,"))) if len(row) > 4]
    uses = Counter(row[3] for row in areas)
    titles = {row[1]: row[3] if uses[row[3]] == 1 else f"{row[3]} ({row[4]})" for row in areas}
    area = lines.str.extract(r"^V,(\d+),")
    events = pl.DataFrame(
        {"url": area.replace(titles), "session": lines.str.starts_with("C,").cum_sum()}
    )
    plan = ReadPlan(file=file_name, format="UCI MSWeb", ready_made=True, in_click_order=False)
    return plan, Batch(events.drop_nulls())


def paths_in(text: str) -> pl.Series:
    """The lines that are no comments."""
    header = MSNBC.match(text)
    content = text[header.end() if header else 0 :].encode()
    lines = pl.read_lines(content, name="path")["path"].str.strip_chars()
    return lines.filter(~lines.str.contains(r"^($|#( |$)|%( |$)|@[A-Z]+|```|sep=.$)"))


def read_sequences(text: str, paths: pl.Series, plan: ReadPlan) -> Batch:
    paths = paths.str.replace(LABEL, "") if plan.has_labels else paths
    events = split_paths(paths.to_frame(), plan.path_separator, plan.file)
    if header := MSNBC.match(text):
        names = {str(number): name for number, name in enumerate(header[1].split(), 1)}
    else:
        names = dict(_SPMF_NAME.findall(text)) if "@ITEM=" in text else {}
    if names:
        named = per_distinct(events["url"], lambda ids: ids.replace(names).cast(new_categories()))
        events = events.with_columns(url=named)
    return Batch(events)


def split_paths(rows: pl.DataFrame, separator: str, file_name: str) -> pl.DataFrame:
    """One event for each page in the `path` column. Other columns are repeated."""
    pages, url = _pages(rows["path"], separator), pl.col("url")
    if rows["path"].str.len_bytes().cast(pl.Int64).sum() > MAX_RECORDS:
        slices = rows.iter_slices(_ROWS_AT_ONCE)
        check_size(file_name, sum(part.select(pages.list.len().sum()).item() for part in slices))
    events = (
        rows.with_row_index("session")
        .with_columns(url=pages)
        .drop("path")
        .explode("url")
        .with_columns(url.str.strip_chars(' \t"'))
        .filter(~url.is_in(["", "-1", "-2"]) if separator == SPMF else url != "")
    )
    return _with_back_clicks_resolved(events) if (events["url"] == _BACK).any() else events


def _pages(paths: pl.Series, separator: str) -> pl.Expr:
    path = pl.col("path")
    if separator == SPMF:
        return path.str.replace_all(r"<\d+>", "").str.split(" ")
    if separator == LIST:
        return path.str.strip_chars("[]{}'\"").str.split(r"""['"]?, *['"]?""", literal=False)
    if separator == ">":
        # Between two labels, as tree tests write it, < leads back to the one that it names.
        steps = path.str.replace_all(rf" *({ARROW}) *", "\t").str.replace_all(" +< +", "\t")
        return steps.str.split("\t")
    if len(separator) == 1 and paths.str.contains('"', literal=True).any():
        return path.str.extract_all(f' *"[^"]*"|[^{pl.escape_regex(separator)}]+')
    return path.str.split(separator)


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
