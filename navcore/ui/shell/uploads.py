"""What becomes of uploaded data. A failure leaves the present project as it is."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import streamlit as st

from navcore.core.errors import InputError
from navcore.core.progress import silent
from navcore.core.settings import DEFAULTS, Settings
from navcore.core.wording import counted, listed
from navcore.project import Project, Source, preview_of
from navcore.ui.shell import start, tab
from navcore.ui.shell.workspace import Upload, Workspace
from navcore.ui.widgets import components, show, work


def take(sources: Sequence[Source]) -> None:
    """Nobody adds their own log to a sample, so there the question is not asked."""
    own = tab.current()
    own.upload = Upload(sources, "new" if own.sample else None)


def settings_of(upload: Upload) -> Settings:
    is_new = upload.purpose == "new"
    return upload.settings or (
        start.settings_for_new_data() if is_new else tab.current().project.settings
    )


def correct(settings: Settings) -> None:
    """Read the project's files again. A correction that fails is kept, for more may follow."""
    tab.current().upload = Upload((), "correct", settings)


def retry_with(settings: Settings) -> None:
    own = tab.current()
    own.upload = own.upload and replace(own.upload, settings=settings, fault="")


def _report_failures() -> None:
    if names := components.failed_uploads():
        tab.current().notice = (
            f"The upload is incomplete: {listed(names[:10])} did not arrive. The connection may "
            f"have failed, or a file is over {st.get_option('server.maxUploadSize'):,} MB. Upload "
            "what is missing again, and add it to the project."
        )
        st.rerun()


def handle_upload() -> None:
    _report_failures()
    own = tab.current()
    upload = own.upload
    if upload is None:
        return
    if upload.purpose is None:
        _ask(own, upload)
    elif upload.fault:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            show.problem(upload.fault)
            st.button("Dismiss", key="dismiss upload", on_click=setattr, args=(own, "upload", None))
    else:
        try:
            {"new": _open, "add": _add, "correct": _correct}[upload.purpose](own, upload)
            own.upload = None
        except InputError as error:
            _refuse(own, upload, str(error))
        st.rerun()


def _refuse(own: Workspace, upload: Upload, fault: str) -> None:
    """Where a correction could help, this leads to the screen for it."""
    sources = upload.sources or own.project.sources
    preview = preview_of(sources, settings_of(upload).input, fault) if sources else None
    own.upload = replace(upload, fault=fault, preview=preview)
    own.choices["file to correct"] = ""
    if preview and (preview.columns or "under Reading" in fault):
        own.choices["data view"] = "Reading"
        st.switch_page("pages/data.py")


def _ask(own: Workspace, upload: Upload) -> None:
    def answer(purpose: Literal["new", "add"] | None) -> None:
        own.upload = purpose and replace(upload, purpose=purpose)

    files = (
        upload.sources[0].name if len(upload.sources) == 1 else counted(len(upload.sources), "file")
    )
    with st.container(border=True):
        show.sentence(
            f"Add {files} to {own.project.name}, with its settings, or start a new project? "
            "The present one stays under Open in the sidebar."
        )
        with st.container(horizontal=True):
            st.button("Start a new project", type="primary", on_click=answer, args=("new",))
            st.button("Add to this project", on_click=answer, args=("add",))
            st.button("Cancel", type="tertiary", on_click=answer, args=(None,))


def _open(own: Workspace, upload: Upload) -> None:
    def chosen(saved: Settings) -> Settings:
        """A project file brings settings of its own."""
        return saved if saved is not DEFAULTS else settings_of(upload)

    project = Project(*upload.sources, settings=chosen, progress=work.progress_bar(st.empty()))
    tab.switch_to(start.workspace_on(project))


def _correct(own: Workspace, upload: Upload) -> None:
    reading = own.project.reporting_to(work.progress_bar(st.empty()))
    corrected = reading.changed(input=settings_of(upload).input).reporting_to(silent)
    own.update(lambda _: corrected)


def _add(own: Workspace, upload: Upload) -> None:
    before = own.project
    reading = before.reporting_to(work.progress_bar(st.empty())).changed(
        input=settings_of(upload).input
    )
    larger = reading.add(*upload.sources).reporting_to(silent)
    added = len(larger.sessions) - len(before.sessions)
    own.update(lambda _: larger)
    own.notice = (
        "The project holds all of this already, so nothing was added."
        if larger.sessions == before.sessions
        else f"The project has {counted(added, 'more session')} now."
    )
