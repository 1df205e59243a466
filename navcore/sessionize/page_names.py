"""From URLs to the names of pages: fitted on one set of sessions, and applied to any."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import polars as pl

from navcore.core.errors import InputError
from navcore.core.sessions import Sessions
from navcore.core.settings.sessions import SessionSettings
from navcore.sessionize import page_ids
from navcore.sessionize.dataset import Dataset, PageNames

if TYPE_CHECKING:
    import pandas as pd

MAX_PAGES = 1_000_000
_SITE = r"^//([^/]*)"
_GROUP_REFERENCE = r"\$(?:\w+|\{\w+\})"


@dataclass(frozen=True, eq=False)
class NamedSessions:
    sessions: Sessions
    # One row for each URL: its `path`, that with ids `grouped`, its `page` and its `views`.
    _names: pl.DataFrame

    def page_of(self, name: str) -> str:
        """The page that has this name now, or that a rule or an id has taken it into."""
        if not self.sessions.has_page(name):
            found = self._names.filter((pl.col("path") == name) | (pl.col("grouped") == name))
            name = found["page"][0] if len(found) else name
            self.sessions.id_of(name)
        return name

    def to_frame(self) -> "pd.DataFrame":
        """Each page with its views, and the paths that were grouped into it."""
        paths = self._names.group_by("path", "page").agg(pl.col("views").sum())
        examples = pl.col("path").filter(pl.col("path") != pl.col("page")).head(3).str.join(", ")
        pages = (
            paths.sort("views", "path", descending=[True, False])
            .group_by("page", maintain_order=True)
            .agg(pl.col("views").sum(), paths=pl.len(), examples=examples)
        )
        return pages.sort("views", descending=True, maintain_order=True).to_pandas()


def fit_page_names(sessions: Sessions, *, ignores_case: bool) -> PageNames:
    """`sessions` are made of URLs, as in a `Dataset` of events."""
    table = _table_of(sessions)
    sites = table.group_by(site=pl.col("path").str.extract(_SITE)).agg(pl.col("views").sum())
    sites = sites.drop_nulls()
    keeps_sites = len(sites) > 1 and sites["views"].sum() * 2 > sessions.page_views
    spellings = _commonest_spellings(table) if ignores_case else ()
    names = _paths(table["path"], PageNames(keeps_sites=keeps_sites, spellings=spellings))
    targets = _paths(_targets(sessions)["url"], PageNames(keeps_sites=keeps_sites))
    id_parents, numbered_parents = page_ids.find_parents(pl.concat([names, targets]))
    return PageNames(
        keeps_sites=keeps_sites,
        spellings=spellings,
        id_parents=id_parents,
        numbered_parents=numbered_parents,
    )


def name_pages(dataset: Dataset, fitted: PageNames, settings: SessionSettings) -> NamedSessions:
    table = _table_of(dataset.sessions)
    paths = grouped = table["path"]
    if dataset.kind == "events":
        paths = grouped = _paths(paths, fitted)
    if settings.group_ids:
        grouped = page_ids.grouped(paths, fitted.id_parents, fitted.numbered_parents)
    pages = _with_rules(grouped, settings, are_final=dataset.kind == "export")
    pages = _sections(pages, settings.section_depth)
    if len(pages) > MAX_PAGES and (count := pages.n_unique()) > MAX_PAGES:
        raise InputError(
            f"These are {count:,} distinct pages, and the limit is {MAX_PAGES:,}. Group them "
            "with page rules or sections."
        )
    sessions = dataset.sessions.renamed(pages.to_list())
    if dataset.kind == "events":
        sessions = _with_named_occurrences(sessions, fitted, settings)
    if len(sessions.actions):  # the value of a view is an action of the same name
        names = pl.Series(sessions.actions.names).replace(table["path"], pages)
        sessions = replace(sessions, actions=sessions.actions.renamed(names.to_list()))
    return NamedSessions(
        sessions.with_actions_as_steps() if settings.actions_in_paths else sessions,
        table.with_columns(path=paths, grouped=grouped, page=pages),
    )


def _with_named_occurrences(
    sessions: Sessions, fitted: PageNames, settings: SessionSettings
) -> Sessions:
    """An error keeps its ids, since the owner needs the very URL to mend it."""
    actions, errors = sessions.actions, sessions.errors
    if not len(actions) and not len(errors):
        return sessions
    targets = _targets(sessions)
    urls = _paths(targets["url"], fitted)
    if settings.group_ids:
        urls = page_ids.grouped(urls, fitted.id_parents, fitted.numbered_parents)
    names = pl.Series(actions.names, dtype=pl.String).scatter(
        targets["index"], targets["verb"] + urls
    )
    broken = _paths(pl.Series(errors.names, dtype=pl.String), fitted)
    return replace(
        sessions, actions=actions.renamed(names.to_list()), errors=errors.renamed(broken.to_list())
    )


def _targets(sessions: Sessions) -> pl.DataFrame:
    """The names of forms and downloads: the `index` of each, its `verb` and its `url`."""
    names = pl.Series(sessions.actions.names, dtype=pl.String)
    parts = names.str.extract_groups(r"(?s)^(?<verb>(?:[A-Z]+|Download) )(?<url>/.*)$")
    return parts.struct.unnest().with_row_index().drop_nulls()


def with_the_same_ids(parts: Sequence[Sessions]) -> list[Sessions]:
    """For sessions that were named apart: where one has `/product/:id`, all have."""
    shown = [page_ids.parents_shown(part.pages) for part in parts]
    missing = [tuple(set().union(*shown) - own) for own in shown]
    return [
        part.renamed(page_ids.grouped(pl.Series(part.pages, dtype=pl.String), parents).to_list())
        if parents
        else part
        for part, parents in zip(parts, missing, strict=True)
    ]


def _table_of(sessions: Sessions) -> pl.DataFrame:
    paths = pl.Series(sessions.pages, dtype=pl.String)
    return pl.DataFrame({"path": paths, "views": sessions.views_per_page})


def _parts(urls: pl.Series) -> pl.DataFrame:
    return urls.str.extract_groups(
        r"(?s)^(?://(?<site>[^/]*))?(?<path>[^?]*)(?<query>.*)$"
    ).struct.unnest()


def _commonest_spellings(table: pl.DataFrame) -> tuple[str, ...]:
    paths = table.with_columns(path=_parts(table["path"])["path"]).group_by("path").sum()
    best = paths.sort("views", "path").filter(pl.col("path").str.to_lowercase().is_last_distinct())
    return tuple(best["path"])


def _paths(urls: pl.Series, fitted: PageNames) -> pl.Series:
    if not fitted.spellings:
        return urls.str.replace(_SITE, "$1" if fitted.keeps_sites else "")
    sites, paths, queries = _parts(urls)
    spellings = pl.Series(fitted.spellings)
    spelled = paths.str.to_lowercase().replace_strict(
        spellings.str.to_lowercase(), spellings, default=None
    )
    paths = spelled.fill_null(paths) + queries
    return sites.fill_null("") + paths if fitted.keeps_sites else paths


def _with_rules(names: pl.Series, settings: SessionSettings, *, are_final: bool) -> pl.Series:
    """The first rule that matches names the page. No pattern takes more than linear time."""
    renamed = pl.repeat(None, len(names), dtype=pl.String, eager=True)
    # These rules may have made the names of an export, and must not take them for URLs.
    for _, name in settings.page_rules if are_final else ():
        pieces = re.split(_GROUP_REFERENCE, name)
        if any(pieces):
            is_made = names.str.contains(f"^{'[^/]*'.join(map(pl.escape_regex, pieces))}$")
            renamed = names.zip_with(is_made, renamed)
    for pattern, name in settings.page_rules:
        try:
            matches = names.str.contains(pattern) & renamed.is_null()
            renamed = names.str.replace(f"(?s)^.*?(?:{pattern}).*$", name).zip_with(
                matches, renamed
            )
        except pl.exceptions.ComputeError as error:
            cause = str(error).strip().split("error: ")[-1].partition("\n")[0]
            raise InputError(
                f"The page rule {pattern} is not a usable regular expression: {cause}."
            ) from error
    return renamed.replace("", None).fill_null(names)


def _sections(names: pl.Series, depth: int) -> pl.Series:
    return (
        names.str.extract(rf"^([^/]*(?:/[^/?]*){{1,{depth}}})").fill_null(names) if depth else names
    )
