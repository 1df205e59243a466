"""Tables in HTML, which read on a phone and download as CSV without a script."""

from html import escape
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from navcore.core.output import table_csv
from navcore.core.wording import counted, rate_text

if TYPE_CHECKING:
    import pandas as pd

# The words in the titles of columns that hold shares.
_SHARES = ("rate", "share", "left", "within", "directly")


def html_table(frame: "pd.DataFrame", name: str = "", most: int = 15) -> str:
    """With a `name`, a link below it downloads the same rows in full precision."""
    import pandas as pd

    shown, rest = frame.head(most), len(frame) - most
    titles = [escape(str(title)) for title in shown.columns]
    kinds = ["number" if pd.api.types.is_numeric_dtype(kind) else "text" for kind in shown.dtypes]
    cells = (
        "".join(
            f'<td class="{kind}" data-title="{title}">'
            f"{'' if pd.isna(value) else _cell(value, title)}</td>"
            for value, title, kind in zip(row, titles, kinds, strict=True)
        )
        for row in shown.itertuples(index=False, name=None)
    )
    header = "".join(
        f'<th class="{kind}">{title}</th>' for title, kind in zip(titles, kinds, strict=True)
    )
    body = "".join(f"<tr>{row}</tr>" for row in cells)
    more = f"{counted(rest, 'more row')} not shown. " * (rest > 0)
    return (
        f'<table class="listing"><thead><tr>{header}</tr></thead><tbody>{body}</tbody></table>'
        f'<p class="quiet">{more}{csv_link(shown, name) if name else ""}</p>'
    )


def csv_link(frame: "pd.DataFrame", name: str) -> str:
    content = quote(table_csv(frame), safe=",/:*()")
    target = f'download="{escape(name)}.csv" href="data:text/csv,{content}"'
    return f'<a class="csv" {target}>Download as CSV</a>'


def _cell(value: Any, title: str) -> str:
    if isinstance(value, float):
        is_share = any(word in title for word in _SHARES) and 0 <= value <= 1
        return (
            escape(rate_text(value))
            if is_share
            else f"{value:,.0f}"
            if abs(value) >= 10
            else f"{value:.3g}"
        )
    return f"{value:,}" if isinstance(value, int) and title != "status" else escape(str(value))
