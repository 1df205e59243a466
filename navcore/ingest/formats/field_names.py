"""The names that logs and analytics exports give to the fields that Navcore needs.

Each is written as `columns.plain` spells it. Within a role, the most telling name comes first.
"""

ROLES = {
    "page": (
        "pagelocation pageurl currenturl amplitudepagelocation amplitudepageurl amplitudepagepath "
        "clientrequesturi requesturi requesturl requestpath clientrequesturl requestpath csuristem "
        "pageurlpath pagepath pagepathandscreenclass page url uri urlpath pathname path pagename "
        "screenname screen pagetitle pageid"
    ),
    "query": ("csuriquery querystring args"),
    "request": ("request requestline"),
    "event": ("eventname event eventtype action activity"),
    "time": (
        "requestcreationtime edgestarttimestamp startutc eventtimestamp derivedtstamp eventtime "
        "timestamp collectortstamp datetime timestamputc ts timeiso8601 time timelocal msec "
        "timestampms clienteventtime createdat occurredat visitedat viewedat timeutc seconds "
        "datehourminute"
    ),
    "date": ("date datelocal eventdate day"),
    "hour": ("hour"),
    "minute": ("minute"),
    "second": ("second"),
    "visitor": (
        "userpseudoid visitorid domainuserid deviceid anonymousid amplitudeid distinctid clientid "
        "cookieid userid participantid customerid visitor participant user respondent tester "
        "customer subject uid username email"
    ),
    "session": (
        "visitid sessionid gasessionid domainsessionid sessionkey visitkey session visit caseid "
        "trialid trial sessionnumber sessionno sessionnum gasessionnumber visitnumber"
    ),
    "task": ("task taskid taskname"),
    "sequence": ("pagesequence sequence clickpath journey pages"),
    "identity": ("insertid uuid rayid xedgerequestid requestid messageid eventid"),
    "method": ("method httpmethod requestmethod clientrequestmethod csmethod verb"),
    "status": (
        "edgeresponsestatus downstreamstatus elbstatuscode statuscode httpstatus responsecode "
        "scstatus status response code"
    ),
    "agent": (
        "useragent httpuseragent csuseragent clientrequestuseragent requestuseragent rawuseragent "
        "ua agent"
    ),
    "referrer": (
        "referrer referer pagereferrer httpreferer httpreferrer csreferer csreferrer "
        "clientrequestreferer requestreferer"
    ),
    "site": (
        "xhostheader clientrequesthost requesthost cshost httphost servername vhost hostname host"
    ),
    "content type": (
        "sccontenttype edgeresponsecontenttype senthttpcontenttype respheaderscontenttype "
        "downstreamcontenttype"
    ),
    "destination": ("secfetchdest httpsecfetchdest requestsecfetchdest"),
    "purpose": ("secpurpose httpsecpurpose purpose xpurpose xmoz requestsecpurpose requestpurpose"),
    "user": ("remoteuser csusername clientusername"),
    "bytes": ("bodybytessent bytessent scbytes edgeresponsebytes bytes"),
    "value": ("value revenue price amount"),
    "subrequest": ("workersubrequest"),
    "bot score": ("botscore"),
}

# Of these, every column that is present takes part: the first filled address, and each order key.
ADDRESSES = (
    "cfconnectingip httpcfconnectingip trueclientip originalip xforwardedfor httpxforwardedfor "
    "csxforwardedfor requestxforwardedfor xrealip httpxrealip clientip clienthost ipaddress "
    "useripaddress ip cip remoteip remoteaddr remotehost clientaddr client remote"
)
ORDER_KEYS = (
    "step stepnumber stepindex hitnumber sequencenumber seq position order batchpageid "
    "batchorderingid batcheventindex"
)

# Objects whose members are named as if they stood at the top level.
CONTAINERS = (
    "request.headers.",
    "request.",
    "properties.",
    "event_properties.",
    "event_params.",
    "context.page.",
    "context.",
    "httprequest.",
    "*.properties.",
    "*.",
)

# Attributes that are kept even from logs and from inside objects, and the names they get.
SEGMENTS = {
    "device": "device devicecategory devicetype clientdevicetype dvcetype",
    "country": "country geocountry clientcountry mpcountrycode geoipcountryname",
    "browser": "browser devicewebinfobrowser",
    "platform": "platform",
    "source": "source trafficsourcesource utmsource mktsource",
    "medium": "medium trafficsourcemedium utmmedium mktmedium",
}

PAGE_VIEW_EVENT = (
    r"(?i)^(\[amplitude\] |\$mp_web_|\$)?((page|screen)[ _-]?view(ed)?|page|screen|viewed page|"
    r"loaded a page)$"
)
# Beside a page column these mean a view too. On their own, they are events like any other.
VIEW_EVENT = r"(?i)^(view|page[ _-]?(load|visit))$"
# Columns with a vague name hold the event if they have this value, or only Segment's kinds of call.
VAGUE_EVENT_NAMES = ("type", "name", "kind", "hittype")
TELLING_EVENT = r"(?i)^\$?page[ _-]?view$"
SEGMENT_CALLS = r"^(page|screen|track|identify|group|alias)$"

# Caddy leaves out a header that was not sent, so a sample of lines may miss these.
RARE_HEADERS = (
    "Sec-Purpose",
    "Purpose",
    "Sec-Fetch-Dest",
    "Sec-Fetch-Mode",
    "Referer",
    "X-Forwarded-For",
)

# Formats without a header, by position.
ALB_FIELDS = {
    1: "time",
    3: "client",
    8: "elb_status_code",
    12: "request",
    13: "user_agent",
    21: "request_creation_time",
}
SNOWPLOW_WIDTH = 131
SNOWPLOW_FIELDS = {
    3: "collector_tstamp",
    5: "event",
    6: "event_id",
    15: "domain_userid",
    29: "page_url",
    31: "page_referrer",
    77: "useragent",
    123: "domain_sessionid",
    124: "derived_tstamp",
}
