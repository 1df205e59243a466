"""Text, figures and tables. Whatever may come from a user's file is shown through here, as text."""

import re
from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

import streamlit as st

from navcore.charts.html_bars import key_figures
from navcore.core.output import table_csv

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go

MOST_ROWS = 2000
_LONG_TEXT, _LABEL_WIDTH = 45, 330


def lead(text: str) -> None:
    """The answer that a page opens with."""
    _paragraph("lead", text)


def sentence(text: str) -> None:
    _paragraph("sentence", text)


def aside(text: str) -> None:
    _paragraph("aside", text)


def lines(texts: Sequence[str], shown: int = 3) -> None:
    """Asides, of which all but the first few are folded away."""
    for text in texts[:shown]:
        aside(text)
    if rest := texts[shown:]:
        with st.expander(f"{len(rest):,} more", type="compact"):
            st.text("\n".join(rest))


def heading(text: str) -> None:
    _paragraph("heading", text)


def problem(text: str) -> None:
    st.error(literal(text), icon=":material/error:")


def notice(text: str) -> None:
    st.info(literal(text), icon=":material/info:")


def figures(values: Mapping[str, str]) -> None:
    st.html(key_figures(values))


def chart(figure: "go.Figure", key: str) -> None:
    st.plotly_chart(figure, key=key, config={"displayModeBar": False})


def clickable_bars(figure: "go.Figure", key: str) -> list[int]:
    """Returns the places of the bars that are selected."""
    event = st.plotly_chart(
        figure,
        key=key,
        config={"displayModeBar": False},
        on_select="rerun",
        selection_mode="points",
    )
    return [point["point_index"] for point in event["selection"]["points"]][:1]


def table(
    frame: "pd.DataFrame",
    name: str,
    formats: Mapping[str, str] | None = None,
    hint: str = "",
    label: str = "",
    **options: Any,
) -> Any:
    """The first rows on the page, and all to download. A `label` column stays in front."""
    styles = dict.fromkeys(frame.select_dtypes("integer").columns, "localized") | dict(
        formats or {}
    )
    columns = {
        column: st.column_config.NumberColumn(
            format=style, step=0.001 if style == "percent" else None
        )
        for column, style in styles.items()
    }
    if label:
        columns[label] = st.column_config.TextColumn(width=_LABEL_WIDTH)
    with st.container(gap=None):
        # Streamlit cuts a percentage off at its step instead of rounding it.
        shown = frame.head(MOST_ROWS).round(
            {column: 3 for column, style in styles.items() if style == "percent"}
        )
        event = st.dataframe(
            shown,
            hide_index=True,
            column_config=columns,
            column_order=sorted(_long_texts_last(shown), key=lambda column: column != label),
            **{"key": name, "placeholder": "", **options},
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            text = (
                f"Download all {len(frame):,} rows"
                if len(frame) > MOST_ROWS
                else "Download the table"
            )
            download(text, lambda: table_csv(frame), f"{name}.csv")
            aside(hint)
    return event


def _long_texts_last(frame: "pd.DataFrame") -> list[str]:
    """A column of long URLs would push the numbers beside it out of sight."""
    texts = list(frame.select_dtypes(["object", "string", "category"]))
    is_long = [frame[column].astype(str).str.len().max() > _LONG_TEXT for column in texts]
    moved = texts[is_long.index(True) :] if any(is_long) else []
    return [str(column) for column in sorted(frame, key=moved.__contains__)]


def download(label: str, content: Callable[[], bytes], file_name: str) -> None:
    st.download_button(
        label,
        content,
        file_name,
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
        key=f"get {file_name}",
    )


def _paragraph(kind: str, text: str) -> None:
    if text:
        st.html(f'<p class="{kind}">{escape(text)}</p>')


def literal(text: str) -> str:
    """Markdown that renders as this text: anything but plain words goes in a code span."""

    def quoted(word: re.Match[str]) -> str:
        if (
            re.fullmatch(r"""["(]*[^\W_]+([-,.'/][^\W_]+)*[",.:;?)]*""", word[0])
            and "www." not in word[0].lower()
        ):
            return word[0]
        return "`" + word[0].replace("`", "'") + "`"

    return re.sub(r"\S+", quoted, text).replace("\n", "  \n")
