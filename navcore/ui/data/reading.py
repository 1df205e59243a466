"""How the files are read."""

from functools import cache, partial
from typing import Any
from zoneinfo import available_timezones

import pandas as pd
import streamlit as st

from navcore.core.settings import Settings
from navcore.ui.shell import tab, uploads
from navcore.ui.widgets import files, show
from navcore.ui.widgets.binding import Binding, change

_DATE_ORDERS = {"auto": "As the dates show", "day-first": "Day first", "month-first": "Month first"}
_ROLES = ("page", "time", "visitor", "session")


def uploader() -> None:
    files.file_box("Your own logs, event tables, sequences or projects", "data", uploads.take)


def reading() -> None:
    own = tab.current()
    refused = own.upload if own.upload and own.upload.fault else None
    plan, preview = (
        own.project.plans[0] if own.project.plans else None,
        {} if refused else own.project.preview,
    )
    if refused:
        show.sentence(f"{refused.sources[0].name} was not read. Any change here tries it again.")
    elif not own.project.contents.data.raw:
        show.notice("This project was saved, so its files are read already.")
        return
    elif preview:
        show.sentence(
            "The first rows, and the columns that Navcore took for each role. Choose others if "
            "it took the wrong ones."
        )
    elif plan:
        show.sentence(
            f"Read as: {plan.format}. These settings are for tables with unusual column names, "
            "and for logs in a format of their own."
        )
    settings = uploads.settings_of(refused) if refused else own.project.settings
    for column, role in zip(st.columns(len(_ROLES)), _ROLES, strict=True):
        guess = plan.columns.get(role) if plan and not refused else None
        column.selectbox(
            f"{role.capitalize()} column",
            format_func=partial(_column_title, guess or "by its name"),
            accept_new_options=True,
            **_bound(settings, f"{role}_column").among(["", *preview]),
        )
    order, zone, log_format = st.columns([1, 1, 2])
    order.selectbox(
        "Date order",
        format_func=_DATE_ORDERS.__getitem__,
        **_bound(settings, "date_order").among(_DATE_ORDERS),
    )
    zone.selectbox(
        "Default time zone",
        help="For the times in a table that name no zone.",
        **_bound(settings, "time_zone").among(["UTC", *_time_zones()]),
    )
    log_format.text_input(
        "Apache LogFormat or nginx log_format",
        placeholder='%h %l %u %t "%r" %>s %b',
        **_bound(settings, "log_format").as_value,
    )
    if preview:
        st.dataframe(pd.DataFrame(preview), hide_index=True)


@cache
def _time_zones() -> list[str]:
    return sorted(name for name in available_timezones() if "/" in name)


def _column_title(guess: str, name: str) -> str:
    return name or f"Recognised: {guess}"


def _bound(settings: Settings, name: str) -> Binding:
    def apply(value: Any) -> None:
        upload = tab.current().upload
        if upload and upload.fault:
            uploads.retry_with(uploads.settings_of(upload).with_keys(input={name: value or ""}))
        else:
            change("input", **{name: value or ""})

    return Binding(f"input.{name}", getattr(settings.input, name), apply)
