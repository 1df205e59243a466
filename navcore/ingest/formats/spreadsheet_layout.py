"""Tables laid out for the eye, put back to one whole event a row."""

import polars as pl

from navcore.ingest.formats.cells import Roles

_TOTAL = r"(?i)^((grand )?totals?|sum|summe|gesamt):?$"


def is_total_row(cells: pl.DataFrame) -> pl.Series:
    """True for a last row that sums up the others."""
    first = cells.to_series().cast(pl.String)
    is_total = first.tail(1).str.contains(_TOTAL).any() and (first == first[-1]).sum() == 1
    return pl.repeat(False, len(cells), eager=True).scatter(len(cells) - 1, is_total)


def filled_down(role: Roles) -> Roles:
    """Merged cells name a visitor, session or task only in the first of its rows.

    Blank ids of anonymous visitors differ: the named visitors among them come up again.
    """
    ids = pl.DataFrame(
        {name: role[name] for name in ("visitor", "session", "task") if name in role}
    )
    has_stand_in = any(name.startswith(("visitor,", "address")) for name in role)
    sparse = [column.name for column in ids if column.has_nulls()]
    is_half_empty = any(column.null_count() * 2 >= len(column) for column in ids)
    if has_stand_in or not is_half_empty or None in ids.row(0):
        return role
    whole = ids.with_columns(pl.col(sparse).forward_fill())
    named = whole.filter(ids.select(pl.any_horizontal(pl.col(sparse).is_not_null())).to_series())
    is_merged = len(named) > 1 and named.is_unique().all()
    return role | whole.to_dict() if is_merged else role
