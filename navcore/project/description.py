"""What a project holds, in words and tables."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import msgspec

from navcore.core.arrays import Floats
from navcore.core.privacy import with_ids_on_request
from navcore.core.result import Listing
from navcore.core.wording import counted, listed
from navcore.ingest.io.source import Source
from navcore.ingest.plan import ReadPlan, describe_plans
from navcore.ingest.preview import Preview, preview_of
from navcore.journeys.overview import Overview
from navcore.project.state import ProjectState
from navcore.sessionize.notes import notes_on_sessions

if TYPE_CHECKING:
    import pandas as pd


class Description(ProjectState):
    def __repr__(self) -> str:
        segment = f"; {len(self.selected):,} where {self.segment}" * bool(self.segment)
        sessions, pages = counted(len(self.sessions), "session"), len(self.sessions.pages)
        return f"<Project: {self.name}, {sessions} of {counted(pages, 'page')}{segment}>"

    @property
    def name(self) -> str:
        return self.contents.data.name

    @property
    def segment(self) -> str:
        """Which sessions are selected, in words. Empty for all."""
        return self._segment().text

    @property
    def plans(self) -> tuple[ReadPlan, ...]:
        """How each file was read."""
        return tuple(plan for plan in self._dataset.plans if not plan.passed_over)

    @property
    def how_read(self) -> list[str]:
        """The plans in words, with the columns left out and the files passed over."""
        return describe_plans(self._dataset.plans)

    @property
    def sources(self) -> list[Source]:
        """The raw files, which other settings can read again. A saved project has none."""
        origins = (raw.origin for raw in self.contents.data.raw)
        return [source for origin in origins if isinstance(origin, tuple) for source in origin]

    def preview(self, file: str = "") -> Preview | None:
        """The start of a file as Navcore sees it, which helps to correct its plan.

        Args:
            file: Its name, as in `plans`. By default, the first that was read.

        Returns:
            Its first `lines` and `columns`. None for a saved project, which holds no raw record.

        >>> list(study.preview().columns)[:2]
        ['participant', 'task']
        """
        data = self.contents.data
        if not data.raw:
            return None
        name = file or self.plans[0].file
        raw = next((raw for raw in data.raw if raw.holds(name)), data.raw[0])
        return self._cache.get(
            ("preview", data.token, name), lambda: preview_of(raw.origin, raw.reading, name)
        )

    @property
    def notes(self) -> tuple[str, ...]:
        """What an analyst should know before trusting the sessions."""
        return (*self._dataset.notes, *notes_on_sessions(self.sessions))

    @property
    def side_inputs(self) -> dict[str, str]:
        """The files behind the `test_set`, the `links` and the `codings`, where there are any."""
        own = self.contents
        given = {"test_set": own.test_set, "links": own.links, "codings": own.codings}
        return {role: side.name for role, side in given.items() if side}

    @property
    def has_fixed_rules(self) -> bool:
        """Whether some data comes from a project file, so that only page names can still change."""
        return self.contents.data.has_fixed_rules

    @property
    def is_ready_made(self) -> bool:
        """Whether the files held sessions already, to which no rule applies."""
        return self._dataset.kind != "events"

    @property
    def gaps(self) -> Floats:
        """The seconds between one visitor's views, wherever the timeout decides."""
        return self._dataset.gaps

    @property
    def routing_parameters(self) -> list[str]:
        """The query parameters that were found to choose a page."""
        return sorted({name for _, name in self._dataset.routes})

    @property
    def sentence(self) -> str:
        sessions, formats = self.sessions, listed([*dict.fromkeys(p.format for p in self.plans)])
        return (
            f"{counted(len(sessions), 'session')} with {counted(sessions.page_views, 'view')} of "
            f"{counted(len(sessions.pages), 'page')}, from {counted(self.ledger.read, 'record')}"
            f"{f' ({formats})' * bool(formats)}."
        )

    def overview(self) -> Overview:
        """The selected sessions in a few numbers.

        Returns:
            Their period, typical length and share of one-page visits.

        >>> shop.overview().to_dict()["rows"][0]["sessions"]
        10000
        """
        return self._result("overview", lambda: Overview.of(self.selected))

    def page_names(self) -> Listing:
        """How URLs became pages.

        Returns:
            Each page with its views, and the paths that were grouped into it.

        >>> shop.page_names().to_frame().columns.tolist()
        ['page', 'views', 'paths', 'examples']
        """
        table = self._kept(("page names", self.settings.sessions), self._named.to_frame)
        return Listing(f"{counted(len(table), 'page')}.", table).made_with(self.settings)

    def to_frame(self) -> pd.DataFrame:
        """The selected sessions, with one row for each page view."""
        views = with_ids_on_request(self.selected, self.settings).to_frame()
        return views.assign(session=self.session_numbers[views["session"]])

    def to_dict(self) -> dict[str, Any]:
        """What `navcore sessions --json` prints."""
        sessions = self.sessions
        return {
            "sessions": len(sessions),
            "pages": len(sessions.pages),
            "page_views": sessions.page_views,
            "still_open": int((~sessions.finished).sum()),
            "notes": list(self.notes),
            "records": self.ledger.to_dict(),
            "plans": msgspec.to_builtins(self.plans),
            "passed_over": [
                {"file": plan.file, "reason": plan.passed_over}
                for plan in self._dataset.plans
                if plan.passed_over
            ],
        }
