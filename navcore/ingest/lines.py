"""Logs as lines of UTF-8. A stray byte spoils one character and nothing else."""

from collections.abc import Iterator

import polars as pl

from navcore.ingest.source import Source


def line_blocks(source: Source) -> Iterator[pl.Series]:
    """The lines that are not blank, a block at a time."""
    for block in source.blocks():
        lines = split_lines(block)
        if len(lines):
            yield lines


def split_lines(block: bytes) -> pl.Series:
    if not block.isascii():
        block = block.decode("utf-8-sig", "replace").encode()
    if b"\r" in block:
        block = block.replace(b"\r", b"\n")
    lines = pl.read_lines(block)["line"].str.strip_chars(" \0")
    return lines.filter((lines.str.len_bytes() > 0) & ~lines.str.starts_with("```"))


def share_matching(lines: pl.Series, pattern: str) -> float:
    return lines.str.contains(pattern).sum() / max(len(lines), 1)


def without_escaped_quotes(lines: pl.Series) -> pl.Series:
    """Apache writes a quote as \\" and nginx as \\x22. The latter survives a split on quotes."""
    escaped = lines.str.contains("\\", literal=True).arg_true()
    if not len(escaped):
        return lines
    return lines.clone().scatter(
        escaped, lines.gather(escaped).str.replace_many(["\\\\", '\\"'], ["\\x5C", "\\x22"])
    )
