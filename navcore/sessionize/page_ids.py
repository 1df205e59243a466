"""`/product/123` becomes `/product/:id` where many such segments share a parent."""

import re
from collections.abc import Collection, Sequence

import polars as pl

FEWEST_SIBLINGS = 10
_DEEPEST = 8
# Each must also hold a digit.
_ID = r"^(\d+|[0-9a-fA-F]{7,}|[0-9A-Z]{8,}|[A-Za-z]{1,4}([-_]\d+)*[-_]?\d{4,})(\.[a-z]{3,4})?$"
_INSIDE_A_DATE = r"/(19|20)\d\d(/\d\d?)?$"
_SEGMENT, _PARENT = pl.col("segment"), pl.col("parent")
_MAY_BE_YEAR = _SEGMENT.str.contains(r"^(19|20)\d\d$")


def find_parents(names: pl.Series) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The folders with many ids in them, and those where 2016 is one more number among many."""
    names = names.filter(_has_digit(names))
    with_ids: list[str] = []
    numbered: list[str] = []
    for depth in range(1, _DEEPEST + 1 if len(names) >= FEWEST_SIBLINGS else 0):
        parts = _split(names, depth).drop_nulls("segment")
        numbered.extend(_crowded(parts.filter(_SEGMENT.str.contains(r"^\d+$"), ~_MAY_BE_YEAR)))
        with_ids.extend(_crowded(parts.filter(_is_id(numbered))))
        names = _replaced(parts.filter(pl.col("rest").str.contains(r"\d")), with_ids, numbered)
    return tuple(sorted(with_ids)), tuple(sorted(numbered))


def grouped(
    names: pl.Series, parents: Collection[str], numbered: Collection[str] = ()
) -> pl.Series:
    if not parents:
        return names
    places = _has_digit(names).arg_true()
    changed = names.gather(places)
    for depth in sorted({parent.count("/") for parent in parents}):
        changed = _replaced(_split(changed, depth), parents, numbered)
    return names.clone().scatter(places, changed)


def parents_shown(pages: Sequence[str]) -> set[str]:
    """The folders in which these names of pages have `:id`."""
    return {
        page[: found.start() + 1]
        for page in pages
        if "/:id" in page
        for found in re.finditer(r"/:id\b", page)
    }


def _has_digit(names: pl.Series) -> pl.Series:
    return names.str.contains(r"/[^/]*\d")


def _split(names: pl.Series, depth: int) -> pl.DataFrame:
    pattern = rf"^(?<parent>(?:[^/?]*/){{{depth}}})(?<segment>[^/?]*)(?<rest>(?s:.*))$"
    return names.str.extract_groups(pattern).struct.unnest().with_columns(name=names)


def _crowded(parts: pl.DataFrame) -> pl.Series:
    siblings = parts.group_by(_PARENT).agg(_SEGMENT.n_unique())
    return siblings.filter(_SEGMENT >= FEWEST_SIBLINGS)["parent"]


def _is_id(numbered: Collection[str]) -> pl.Expr:
    is_year = _MAY_BE_YEAR & (pl.col("rest") != "") & ~_PARENT.is_in(list(numbered))
    is_in_date = _PARENT.str.strip_suffix("/").str.contains(_INSIDE_A_DATE)
    return _SEGMENT.str.contains(_ID) & _SEGMENT.str.contains(r"\d") & ~is_year & ~is_in_date


def _replaced(
    parts: pl.DataFrame, parents: Collection[str], numbered: Collection[str]
) -> pl.Series:
    ending = _SEGMENT.str.extract(r"(\.[a-z]{3,4})$").fill_null("")
    is_grouped = _PARENT.is_in(list(parents)) & _is_id(numbered)
    name = pl.when(is_grouped).then(_PARENT + ":id" + ending + pl.col("rest")).otherwise("name")
    return parts.select(name).to_series()
