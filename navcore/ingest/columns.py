"""What the columns of a table mean, judged by their names."""

import re
from collections.abc import Sequence

from navcore.errors import InputError
from navcore.settings import InputSettings

# For each role, the names that it goes by, the most telling first, in the form of `plain`.
_NAMES = {
    "page": "pagelocation pageurl currenturl pageurlpath pagepath pagepathandscreenclass page url "
    "uri csuristem requesturi pathname path pagename screenname screen location pagetitle pageid",
    "event": "eventname event eventtype action activity",
    "time": "eventtimestamp derivedtstamp timestamp datetime eventtime timestamputc ts time "
    "createdat occurredat visitedat viewedat timeutc seconds",
    "date": "date eventdate day",
    "visitor": "userpseudoid visitorid domainuserid deviceid anonymousid distinctid clientid "
    "cookieid userid participantid customerid visitor participant user customer subject uid "
    "username email",
    "address": "clientip ipaddress ip cip remoteaddr remoteip remotehost client host",
    "session": "sessionid gasessionid domainsessionid visitid session visit caseid trialid trial",
    "task": "task taskid taskname",
    "step": "step stepnumber stepindex hitnumber sequencenumber seq position order",
    "sequence": "pagesequence sequence clickpath journey pages",
    "method": "method httpmethod requestmethod csmethod",
    "status": "statuscode httpstatus responsecode scstatus status response",
    "agent": "useragent httpuseragent csuseragent ua",
    "referrer": "referrer referer pagereferrer httpreferer csreferer",
}
_PERSONAL = re.compile(
    r"mail|phone|address|postcode|zipcode|birth|token|password|cookie|uuid|ssn|^ip|ip$|"
    r"^(first|last|full|sur|given|family|display|real|log|nick|contact|member|account)?name$|"
    r"(user|customer|client|person|participant|member|account|visitor|device|login|owner|employee)"
    r"(id|name|number|no|key)?$"
)


def plain(name: str) -> str:
    """`User ID`, `user_id` and `userId` are one name."""
    return re.sub(r"[\W_]+", "", name.casefold())


def assign_roles(header: Sequence[str], settings: InputSettings) -> dict[str, int]:
    """The position of the column that plays each role."""
    names = [plain(name) for name in header]
    roles = {
        role: names.index(plain(name))
        for role, name in _chosen(settings).items()
        if plain(name) in names
    }
    for role, known in _NAMES.items():
        free = [n for n in known.split() if n in names and names.index(n) not in roles.values()]
        if free:
            roles.setdefault(role, names.index(free[0]))
    return roles


def check_chosen(header: Sequence[str], settings: InputSettings, file_name: str) -> None:
    for name in _chosen(settings).values():
        if plain(name) not in map(plain, header):
            raise InputError(f"{file_name} has no column {name}. It has {column_list(header)}.")


def may_be_attribute(name: str) -> bool:
    """False for a column that could identify a person, or that repeats a role."""
    name = plain(name)
    repeats = (known.split() for role, known in _NAMES.items() if role not in ("task", "status"))
    return bool(name) and not _PERSONAL.search(name) and not any(name in known for known in repeats)


def column_list(header: Sequence[str]) -> str:
    return ", ".join(name for name in header[:30] if name)


def _chosen(settings: InputSettings) -> dict[str, str]:
    chosen = {
        "page": settings.page_column,
        "time": settings.time_column,
        "visitor": settings.visitor_column,
        "session": settings.session_column,
    }
    return {role: name for role, name in chosen.items() if name}
