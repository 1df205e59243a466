"""Any text splits into words, so lines must show that they are page sequences."""

import re
from collections import Counter

import polars as pl

from navcore.core.settings.input import InputSettings
from navcore.ingest.detect.unsupported import refuse_other_text
from navcore.ingest.formats.cells import SAMPLE_ROWS, Table, share_of
from navcore.ingest.formats.sequences import ARROW, LABEL, LIST, SPMF, paths_in, split_paths
from navcore.ingest.plan import ReadPlan
from navcore.ingest.records import NoVisitsError

SEQUENCES = "sequences"
_COUNTED = (
    r"^(?<number>[0-9]{1,9})[\s,;]+(?<path>[^-=>].*)$",
    r"^(?<path>.*[^>\s,;])[\s,;]+(?<number>[0-9]{1,9})$",
)


def plan_sequences(paths: pl.Series, settings: InputSettings, file_name: str) -> ReadPlan:
    sample = paths.gather_every(len(paths) // SAMPLE_ROWS + 1)
    if not settings.path_separator:
        refuse_other_text(paths.head(200).to_list(), file_name)
    has_labels = _has_labels(sample)
    sample = sample.str.replace(LABEL, "") if has_labels else sample
    separator = settings.path_separator or path_separator(sample)
    if separator == " " and not settings.path_separator:
        pages = split_paths(sample.to_frame(), separator, file_name)["url"]
        if pages.is_unique().all() and share_of(pages, r"^\p{L}{3,}[.:!]?$") >= 0.5:
            raise NoVisitsError(
                f"{file_name} holds only a few words: {paths[0][:200]}\nIf they are the pages of "
                "sessions, choose the path separator under Reading, or set path_separator under "
                "[input] in the settings.",
                "plain text",
            )
    return ReadPlan(
        file=file_name,
        format=SEQUENCES,
        path_separator=separator,
        has_labels=has_labels,
        ready_made=True,
    )


def counted_paths(text: str, file_name: str) -> Table | None:
    """Lines with a number before or after pages that are no numbers, as `uniq -c` writes them."""
    for pattern in _COUNTED:
        cells = paths_in(text[: 2**16])[: -1 if len(text) > 2**16 else None].str.extract_groups(
            pattern
        )
        numbers, paths = (cells.struct[name] for name in ("number", "path"))
        if len(cells) < 2 or numbers.has_nulls() or share_of(paths, r"(^|[\s,;>])-?\d+([\s,;>]|$)"):
            continue
        if paths.is_unique().all() and not are_ids(numbers.cast(pl.Int64)):
            refuse_other_text(paths.head(200).to_list(), file_name)
            return Table(paths_in(text).str.extract_groups(pattern).struct.unnest())
    return None


def are_ids(numbers: pl.Series) -> bool:
    """Counts have ties, or differ widely. Ids run in order, or are all of one length."""
    steps, lengths = numbers.diff(), numbers.cast(pl.String).str.len_bytes()
    is_serial = (steps > 0).all() or (len(numbers) > 2 and (steps == -1).all())
    return numbers.is_unique().all() and (is_serial or (lengths == max(lengths[0], 2)).all())


def path_separator(paths: pl.Series) -> str:
    sample = paths.gather_every(len(paths) // SAMPLE_ROWS + 1).drop_nulls().cast(pl.String)
    if sample.str.ends_with(" -2").all():
        return SPMF
    if share_of(sample, r"^(\[.*\]|\{.*\})$") == 1:
        return LIST
    if share_of(sample, ARROW) > 0.05 and share_of(sample, "\t") < 1:
        return ">"
    if share_of(sample, r"\S / \S") > 0.25 and not share_of(sample, r"(^| )/\w"):
        return " / "
    # Names may hold spaces, and now and then a comma, so the rarer marks are asked first.
    lines = {mark: sample.str.contains(mark, literal=True).sum() for mark in "\t;|, "}
    most = max(lines.values())
    return next(mark for mark, count in lines.items() if count * 4 > most or mark == " ")


def _has_labels(paths: pl.Series) -> bool:
    """In `P1: home > cart`, the first word names the session. It differs from line to line."""
    labels, marks = paths.str.extract_groups(LABEL).struct.unnest()
    if len(labels) < 2 or labels.has_nulls() or not labels.is_unique().all():
        return False
    rests = paths.str.replace(LABEL, "")
    if share_of(rests, f"^({ARROW})") > 0:
        return False
    if share_of(marks, ":") == 1 or share_of(rests, r"^(/|https?:)") == 1:
        return True
    # Otherwise no page may look like a label, as p2 does beside p1.
    stems = Counter(re.sub(r"\d+", "0", label) for label in labels)
    words = rests.str.replace_all(r"\d+", "0").str.extract_all(r"[\w-]+").explode()
    is_named = share_of(labels, r"(?i)^(user|sess|visit|case|participant|id|[psu]?\d)") == 1
    return (is_named or len(labels) >= 10) and not words.is_in(list(stems)).any()
