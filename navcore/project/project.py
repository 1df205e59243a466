"""Making, changing and saving a project."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import navcore
from navcore.core.cache import Cache, bytes_in
from navcore.core.errors import InputError
from navcore.core.output import write_file
from navcore.core.progress import Progress, silent
from navcore.core.settings import DEFAULTS, Settings
from navcore.ingest.io.source import Source
from navcore.project.baseline import EPOCH, MICROSECOND
from navcore.project.contents import Contents
from navcore.project.data import Cluster, Data, Input
from navcore.project.description import Description
from navcore.project.gathering import Inputs, check_rules, codings_from, links_from
from navcore.project.pins import Pins
from navcore.project.storage import project_bytes

if TYPE_CHECKING:
    from navcore.report.document import Report


class Project(Description, Pins):
    """Sessions with their settings and side inputs, and every analysis of them.

    A project never changes: `changed`, `add` and the `with_` methods return a new one, which
    keeps the results that still hold. `navcore.load` is another name for making one.

    Args:
        inputs: Files, folders and patterns, in any format; project files; pandas or Polars tables
            of events; `Sessions`; other projects.
        settings: All settings, or a function from those of the first project among `inputs` to
            the ones to use. By default that project's, or else the defaults.
        name: What the data is called in the report. By default, its files' names.
        scheduler: The address of a Dask cluster to read on.
        scratch: The folder for the temporary files of large input.
        progress: Called with the share done and a text. It may raise to stop the work.
        keys: Single settings, such as `timeout_minutes=60` or `page_column="url"`.

    Raises:
        InputError: If the input or the settings cannot be used. The message names the cause.

    >>> project = navcore.Project("sample_data/paper-table-1.txt")
    >>> project
    <Project: paper-table-1.txt, 6 sessions of 6 pages>
    """

    def __init__(
        self,
        *inputs: Input,
        settings: Settings | Callable[[Settings], Settings] | None = None,
        name: str = "",
        scheduler: str | None = None,
        scratch: str | Path | None = None,
        progress: Progress = silent,
        **keys: Any,
    ) -> None:
        given = Inputs(inputs)
        first = given.projects[0] if given.projects else Contents(Data(), DEFAULTS)
        chosen = settings(first.settings) if callable(settings) else settings or first.settings
        chosen = chosen.with_keys(**keys)
        data = given.added_to(Data(), chosen, Cluster(scheduler, scratch), progress)
        data = data.reread(first.settings.input, chosen.input, progress)
        self.contents = replace(
            first, data=replace(data, names=(name,)) if name else data, settings=chosen
        )
        self._cache, self._progress = Cache(), progress
        self._derive(None)
        del self._progress

    def changed(self, settings: Settings | None = None, **keys: Any) -> Self:
        """The same data under other settings. Files are read again only if that is needed.

        Args:
            settings: All settings. By default, the present ones.
            keys: Single settings, as `Settings.with_keys` takes them.

        Returns:
            A new project. Raises InputError if the settings would leave no session, or would
            change the rules of a saved project.

        >>> phones = shop.changed(attributes={"device": ["mobile"]}, first_day="2025-03-17")
        >>> len(phones.selected) < len(phones.sessions)
        True
        """
        old, new = self.settings, (settings or self.settings).with_keys(**keys)
        if new == old:
            return self
        data, test = self.contents.data, self.contents.test_set
        if self.has_fixed_rules:
            check_rules(old, new)
        if new.input == old.input:
            return self._with(settings=new)
        return self._with(
            settings=new,
            data=data.reread(old.input, new.input, self._progress),
            test_set=test and test.reread(old.input, new.input, self._progress),
        )

    def add(self, *inputs: Input) -> Self:
        """Add more data, such as next month's log. What the project holds already adds nothing.

        Args:
            inputs: As for a new project. They are read with this project's settings.

        Returns:
            A new project, or this one if nothing is new.

        >>> shop.add("sample_data/simulated-shop.log.gz") is shop
        True
        """
        data = Inputs(inputs).added_to(self.contents.data, self.settings, Cluster(), self._progress)
        larger = self if data is self.contents.data else self._with(data=data)
        return self if larger.sessions == self.sessions else larger

    def followed_by(self, *inputs: Input) -> Self:
        """Add the next period's data, and make all that the project holds now its baseline.

        Args:
            inputs: As for `add`.

        Returns:
            A new project, whose report covers the later sessions. It keeps this one's areas.

        >>> march = navcore.load(shop.sessions[:5000])
        >>> len(march.followed_by(shop.sessions[5000:]).report_period().selected)
        5000
        """
        if self.sessions.starts is None:
            raise InputError("A baseline needs times, and these sessions have none.")
        since = EPOCH + (int(self.sessions.starts.max()) + 1) * MICROSECOND
        return self.add(*inputs).changed(
            report={"since": since.date(), "since_time": since.time()},
            defined=self._areas().defined,
        )

    def with_test_set(self, *inputs: Input) -> Self:
        """Score models on other data, instead of on a third of this.

        Args:
            inputs: As for a new project, or none to remove the test set. It always gets this
                project's rules, page names and segment.

        Returns:
            A new project.

        >>> tested = shop.with_test_set(shop.sessions[-500:])
        >>> len(tested.evaluate(models=["markov"]).split.test)
        500
        """
        if not inputs:
            return self._with(test_set=None)
        test = Inputs(inputs).added_to(
            Data(), self.settings, Cluster(), self._progress, any_rules=True
        )
        tested = self._with(test_set=test)
        tested._test_dataset(test)
        return tested

    def with_links(self, links: str | Path | Source | Iterable[Any] | None) -> Self:
        """Give the site's links, for the link cost and for telling detours.

        Args:
            links: Files with two pages a line, or (from, to) pairs. With None, the transitions
                that were observed stand in for them.

        Returns:
            A new project.

        >>> shop.with_links([("/", "/search"), ("/search", "/cart")]).side_inputs
        {'links': 'a list'}
        """
        linked = self._with(links=None if links is None else links_from(links))
        if links is not None:
            _ = linked.changed(segment=DEFAULTS.segment)._site().links
        return linked

    def with_codings(self, *sheets: str | Path | Source) -> Self:
        """Add coders' groupings of the paths, for `agreement`.

        Args:
            sheets: Filled-in copies of `coding_sheet` as CSV or xlsx, or none to remove all.

        Returns:
            A new project. Raises InputError if a sheet is for other data.

        >>> study.coding_sheet().assign(group="all").to_csv("sheet.csv")
        >>> study.with_codings("sheet.csv").side_inputs
        {'codings': 'sheet.csv'}
        """
        return self._with(
            codings=codings_from(sheets, self.sessions, self.contents.codings) if sheets else None
        )

    def reporting_to(self, progress: Progress) -> Self:
        """The same project, whose long work calls `progress` with the share done and a text."""
        twin = copy.copy(self)
        twin._progress = progress
        return twin

    def report(self) -> Report:
        """The report for the site's owner, as `navcore.make_report` makes it."""
        return navcore.make_report(self)

    def save(self, path: str | Path) -> None:
        """Write a project file, which `navcore.load` and every command take as an input.

        It holds no visitor's address, agent or raw record, so the rules that need those are fixed.

        Args:
            path: By custom it ends in .navcore.

        >>> shop.save("shop.navcore")
        >>> navcore.load("shop.navcore").sessions == shop.sessions
        True
        """
        write_file(path, self.to_bytes())

    def to_bytes(self) -> bytes:
        """The content of the project file."""
        data, test = self.contents.data, self.contents.test_set
        return project_bytes(
            replace(
                self.contents,
                data=replace(data, parts=(self._dataset,)),
                test_set=test and replace(test, parts=(self._test_dataset(test),)),
            )
        )

    def memory(self, seen: set[int]) -> int:
        """About the bytes that it holds, leaving out and then adding to the ids in `seen`."""
        is_new = id(self._cache) not in seen
        seen.add(id(self._cache))
        return bytes_in(self.contents, seen) + self._cache.size * is_new
