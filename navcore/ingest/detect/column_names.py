"""The names that people and programs give to columns. Vendors' own are in `formats.presets`.

Each is written as `plain` spells it. Within a role, the most telling name comes first.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from navcore.core.outcomes import OUTCOME_NAMES
from navcore.core.settings.input import InputSettings
from navcore.ingest.formats.presets import PRESETS, comparable, spelled

_PERSON = "user|visitor|customer|client|member|participant|student|learner|person|player|account"
_ID = "id|key|no|number|num|uuid|guid|hash|token|code"
# Each word is a regular expression for the whole name.
_NAMES = {
    "request": "request requestline",
    "page": (
        "pagelocation pageurl currenturl clientrequesturi requesturi requesturl requestpath "
        "clientrequesturl csuristem csuri pageurlpath pagepath pagepathandscreenclass page url uri "
        "urlpath pathname path pagename screenname screen "
        "(page|pageview|hit)(url|uri|path) urloriginal (web|site|visited|viewed)page(name)? "
        "page(visited|viewed) pagetitle pageid"
    ),
    "query": "csuriquery querystring args",
    "event": "eventname event eventtype action activity conceptname activityname actionname",
    "time": (
        "eventtimestamp eventtime timestamp timetimestamp datetime timestamputc ts timeiso8601 "
        "time timelocal msec timestampms clienteventtime createdat occurredat visitedat viewedat "
        "timeutc seconds datehourminute"
    ),
    "date": "date datelocal eventdate day",
    **{name: name for name in ("year", "month", "hour", "minute", "second")},
    "visitor": (
        "userpseudoid visitorid domainuserid deviceid anonymousid amplitudeid distinctid clientid "
        "cookieid userid participantid customerid visitor participant user respondent tester "
        f"customer subject uid (full)?({_PERSON}|respondent|subject|tester)({_ID}) id({_PERSON}) "
        f"({_PERSON})(full)?name student learner member player cookie email"
    ),
    "session": (
        "visitid sessionid gasessionid domainsessionid sessionkey visitkey session visit caseid "
        f"caseconceptname trialid trial ({_PERSON}|ga|web)?(sess|session|visit)({_ID}|index|idx)? "
        "id(visit|session|case) (journey|trace)(id|key)? case [a-z]+session(id|key|uuid)"
    ),
    "task": "task task(name|title|label) task(id|no|number|num|key) task(text|description|wording)",
    "outcome": " ".join(OUTCOME_NAMES),
    "path": "pagesequence sequence clickpath journey pages pathtaken userpath steps screens clicks",
    "step": (
        "step stepnumber stepindex hitnumber sequencenumber "
        "(click|event|hit|page)(order|sequence|seq) seq position order"
    ),
    "count": (
        "count sessions frequency freq visits n journeys paths users visitors occurrences weight "
        "(n|num|number|numberof|total)(sessions|visits|journeys|paths|users|visitors) "
        "(session|visit|journey|path|user)s?count total"
    ),
    "value": "revenue purchaserevenue (order|event|conversion)(value|total) value amount price",
    "identity": "insertid uuid rayid xedgerequestid requestid messageid eventid",
    "address": (
        "(http)?cfconnectingip trueclientip originalip (http|cs|request)?xforwardedfor "
        "(http)?xrealip clientip clienthost ipaddress useripaddress ip cip remoteip remoteaddr "
        "remoteaddress sourceip remotehost clientaddr client remote"
    ),
    "method": "(http|request|clientrequest|cs)?method (request)?verb",
    "status": (
        "edgeresponsestatus downstreamstatus elbstatuscode statuscode httpstatus responsecode "
        "scstatus status response code"
    ),
    "agent": "(http|cs|clientrequest|request|raw)?useragent(original)? ua agent",
    "referrer": "(page|http|cs|clientrequest|request)?referr?er",
    "site": "clientrequesthost requesthost cshost httphost host servername vhost hostname",
    "user": "remoteuser csusername clientusername authuser",
    "bytes": "(body)?bytessent (sc|sent|edgeresponse)?bytes downstreamcontentsize responsesize",
    "content type": "(sc|edgeresponse|senthttp|downstream|response)contenttype",
    "destination": "(http|request)?secfetchdest",
    "purpose": "(http|request)?(secpurpose|x?purpose|xmoz)",
    "bot score": "botscore",
}
ROLES = tuple(_NAMES)
_PATTERNS = {role: names.split() for role, names in _NAMES.items()}
# Objects whose members are named as if they stood at the top level.
_CONTAINER = re.compile(
    r"^(\*\.)?(request\.headers|request|(event_)?properties|event_params|context(\.page)?|"
    r"httprequest|req(\.headers)?|res|http\.(request|response)|\*)\."
)
# Attributes that are kept even from logs and from inside objects, and the names they get.
_SEGMENTS = {
    "device": "device devicecategory devicetype clientdevicetype dvcetype",
    "country": "country geocountry clientcountry mpcountrycode geoipcountryname ccountry",
    "browser": "browser devicewebinfobrowser",
    "platform": "platform",
    "source": "source trafficsourcesource utmsource mktsource",
    "medium": "medium trafficsourcemedium utmmedium mktmedium",
}
SEGMENT_OF = {name: segment for segment, names in _SEGMENTS.items() for name in names.split()}
_OF_VENDORS = {
    comparable(name) for one in PRESETS for names in one.roles.values() for name in spelled(names)
}

TIME_NAME = re.compile(r"(?i)time|date|stamp|created$|zeit|datum|(\b|_)(ts|at|when)\b")
DURATION_NAME = re.compile(r"(?i)duration|spent|taken|dwell|on.?(page|task|site)|dauer|load|zone")


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """`User ID`, `user_id`, `userId` and `properties.$user_id` are one name."""
    return re.sub(r"[\W_]+", "", _CONTAINER.sub("", name.strip().casefold()))


@lru_cache(maxsize=4096)
def ranks_of(name: str) -> dict[str, int]:
    """The roles that a name suggests, and how far down their lists it stands."""
    spelling = plain(name)
    ranks = (
        (role, rank)
        for role, patterns in _PATTERNS.items()
        for rank, pattern in reversed(list(enumerate(patterns)))
        if pattern == spelling or (not pattern.isalnum() and re.fullmatch(pattern, spelling))
    )
    return dict(ranks)


def is_nested(name: str) -> bool:
    return re.search(r"\w\.[\w$\[]", name) is not None


def column_called(name: str, columns: Sequence[str]) -> str | None:
    for spelling in (str, comparable, plain):
        if found := [column for column in columns if spelling(column) == spelling(name)]:
            return found[0]
    return None


def may_matter(name: str, settings: InputSettings) -> bool:
    """Whether a field deep inside a table is worth decoding."""
    chosen = (*settings.chosen_columns().values(), *settings.attribute_columns)
    is_known = ranks_of(name) or plain(name) in SEGMENT_OF or comparable(name) in _OF_VENDORS
    is_custom = re.fullmatch(r"\w*properties\.[^.$\[]+", name)
    return bool(is_known or is_custom or column_called(name, chosen))


def step_columns(header: Sequence[str]) -> list[str]:
    """Columns such as `Step 1`, `Step 2`, in that order. One alone is none."""
    pattern = r"(?:step|page|screen|click|event|state|action|touch|node|[tvx])(\d+)"
    numbered = {
        name: int(found[1]) for name in header if (found := re.fullmatch(pattern, plain(name)))
    }
    return sorted(numbered, key=numbered.__getitem__) if len(numbered) > 1 else []
