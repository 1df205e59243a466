"""Who works on the site, by the pages that they are shown or the addresses that they come from."""

import numpy as np

from navcore.core.arrays import Bools
from navcore.core.settings.sessions import SessionSettings
from navcore.sessionize import exclusions
from navcore.sessionize.distinct import Distinct
from navcore.sessionize.record_kinds import Kind
from navcore.sessionize.timeline import Timeline

# Anybody may be shown these.
_OPEN_TO_ALL = r"log-?(in|on|out)|sign-?in|install|setup|upgrade|admin-post|password"


def staff_members(timeline: Timeline, is_person: Bools, settings: SessionSettings) -> Bools:
    """For each owner. `is_person` is a mask of places."""
    is_staff, facts = np.zeros(len(timeline.starts), np.bool_), timeline.url_facts
    is_inside = exclusions.under_pages(facts.paths, settings.staff_pages).to_numpy()
    if settings.staff_pages and is_inside.any():
        is_inside = is_inside & facts.is_url & ~facts.paths_with(_OPEN_TO_ALL)
        is_shown = (timeline.kinds == Kind.PAGE) & timeline.succeeded & is_person
        is_staff[timeline.owners[is_inside[timeline.url.ids] & is_shown]] = True
    if settings.staff_addresses:
        address = Distinct.named(timeline.events, "address").at(timeline.records)
        in_office = address.where(exclusions.in_ranges(address.texts, settings.staff_addresses))
        is_staff[timeline.owners[in_office]] = True
    return is_staff
