"""What a report or an export may show. On screen, the analyst sees everything."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from navcore.core.arrays import Bools, Ints
from navcore.core.occurrences import ACTION_KINDS
from navcore.core.sessions import Sessions
from navcore.core.settings import Settings
from navcore.core.settings.segments import Behaving, SegmentSettings
from navcore.core.settings.sessions import PrivacySettings

_ADDRESS = re.compile(r"(\d+\.){3}\d|[0-9a-fA-F]*:[0-9a-fA-F]*:")
# A column is known to be harmless if its name ends in one of these kinds of group, and has before
# it only words that say whose group it is.
_GROUP = (
    r"device|browser|os|operatingsystem|platform|country|continent|region|language|locale|"
    r"source|medium|channel|campaign|referringsite|staff|plan|tier|segment|cohort|lifecycle|"
    r"variant|design|prototype|experiment|abtest|condition|group|task|scenario|"
    r"success|successful|succeeded|outcome|result|completed|returning|loggedin"
)
_QUALIFIER = (
    r"is|user|customer|visitor|client|session|first|traffic|acquisition|marketing|utm|geo|web|app|"
    r"device|task|test|ab|experiment|subscription|pricing|direct|default"
)
_HARMLESS = re.compile(
    rf"({_QUALIFIER})*({_GROUP})(type|category|family|code|grouping)?|"
    r"(browser|campaign|channel|country|experiment|os|plan|task|variant)name|"
    r"(user|customer|visitor|account)type|(app|browser|os)version"
)


def is_harmless(column: str) -> bool:
    """Whether a column's name shows that it sorts sessions into groups, and describes nobody."""
    return _HARMLESS.fullmatch(re.sub(r"[\W_]", "", column.casefold())) is not None


def withheld_columns(sessions: Sessions, settings: PrivacySettings) -> tuple[str, ...]:
    """The attributes that are neither known to be harmless nor ticked."""
    return tuple(name for name in sessions.attributes if not _is_shared(name, settings))


def _is_shared(column: str, settings: PrivacySettings) -> bool:
    return is_harmless(column) or column.casefold() in map(str.casefold, settings.shared_columns)


def with_shared_columns(sessions: Sessions, settings: PrivacySettings) -> Sessions:
    """The sessions that an export may hold."""
    withheld = withheld_columns(sessions, settings)
    shared = {name: column for name, column in sessions.attributes.items() if name not in withheld}
    return replace(sessions, attributes=shared) if withheld else sessions


def with_ids_on_request(sessions: Sessions, settings: Settings) -> Sessions:
    """The sessions that a download may hold."""
    return sessions if settings.input.keep_ids else replace(sessions, own_ids={})


def shareable(
    sessions: Sessions, settings: PrivacySettings, keep: Collection[str] = ()
) -> Sessions:
    """The sessions that a report may show.

    Pages, URLs of errors and actions that only one or two visitors met get a numbered placeholder
    each, so every count stays as it is. A study keeps its names.

    Args:
        sessions: With their final page names.
        settings: The columns that the user has ticked.
        keep: Pages and actions that the user chose, such as the goal.
    """
    sessions = with_shared_columns(sessions, settings)
    if sessions.own_ids:
        sessions = replace(sessions, own_ids={})
    if sessions.is_study:
        return sessions
    actions, errors = sessions.actions, sessions.errors
    pages = rare_pages(sessions)
    urls = _rare(sessions, errors.views, errors.name_ids, errors.names)
    # The site's own code names its events.
    is_event = actions.kinds == ACTION_KINDS.index("event")
    targets = _rare(sessions, actions.views, actions.name_ids, actions.names)
    targets -= {actions.names[name] for name in np.unique(actions.name_ids[is_event]).tolist()}
    # An error on a page that many saw gives nothing away.
    hidden = pages | (urls - {*sessions.pages})
    new = _placeholders(hidden - {*keep}, "page") | _placeholders(targets - {*keep}, "action")
    if not new:
        return sessions
    return replace(
        sessions.renamed([new.get(page, page) for page in sessions.pages]),
        actions=actions.renamed([new.get(name, name) for name in actions.names]),
        errors=errors.renamed([new.get(url, url) for url in errors.names]),
    )


def shareable_settings(settings: Settings) -> Settings:
    """The settings that a report may print: no address, and no value of a withheld column.

    Areas may list every page, and pins and hidden findings are the analyst's, so they go too.
    """
    rules, segment = settings.sessions, settings.segment
    lists = {
        name: [text for text in getattr(rules, name) if not _ADDRESS.search(text)]
        for name in ("exclude_referrers", "exclude_agents")
    }
    return settings.changed(
        sessions=rules.changed(exclude_addresses=(), staff_addresses=(), **lists),
        segment=shareable_segment(segment, settings.privacy),
        journeys={
            "segments": [
                named.changed(segment=shareable_segment(named.segment, settings.privacy))
                for named in settings.journeys.segments
            ]
        },
        areas={"defined": ()},
        report={"pins": (), "notes": "", "first_findings": (), "hidden_findings": ()},
    )


def shareable_segment(segment: SegmentSettings, settings: PrivacySettings) -> SegmentSettings:
    """It names a withheld column, and none of its values, nor the pages of other behaviors."""
    return segment.changed(
        paths=[
            _shareable_card(rule, settings) if isinstance(rule, Behaving) else rule
            for rule in segment.paths
        ],
        attributes=[
            (name, values if _is_shared(name, settings) else ("(withheld)",))
            for name, values in segment.attributes
        ],
    )


def _shareable_card(rule: Behaving, settings: PrivacySettings) -> Behaving:
    is_shared = not rule.group or _is_shared(rule.found_with.group_by, settings)
    return rule.changed(paths=(), group=rule.group if is_shared else "(withheld)")


def rare_pages(sessions: Sessions) -> set[str]:
    """Those that only one or two visitors saw."""
    return _rare(sessions, np.arange(sessions.page_views), sessions.page_ids, sessions.pages)


def _rare(sessions: Sessions, views: Ints, name_ids: Ints, names: tuple[str, ...]) -> set[str]:
    """A visitor counts only in the first of their sessions that views a page."""
    if sessions.seen_before is not None:
        is_new: Bools = ~sessions.seen_before[views]
        views, name_ids = views[is_new], name_ids[is_new]
    owners = sessions.session_index[views]
    # Three sessions differ if one lies strictly between the first and the last.
    first = np.full(len(names), len(sessions), owners.dtype)
    last = np.zeros(len(names), owners.dtype)
    np.minimum.at(first, name_ids, owners)
    np.maximum.at(last, name_ids, owners)
    is_common = np.zeros(len(names), np.bool_)
    is_common[name_ids[(first[name_ids] < owners) & (owners < last[name_ids])]] = True
    return {names[name] for name in np.flatnonzero(~is_common).tolist()}


def _placeholders(names: set[str], noun: str) -> dict[str, str]:
    return {name: f"(rare {noun} {number})" for number, name in enumerate(sorted(names), 1)}
