"""The simulated shop's access log, in the combined format, with the truth behind it.

Beside the effects in the paths, three things happen: payments fail for four days, the sale page
gains a broken link, and a post brings a surge from social media.
"""

import random
from dataclasses import dataclass, field
from datetime import UTC, datetime

from navcore.samples.shop_paths import ARTICLES, GOAL, PRODUCTS, pick, simulate_path

FIRST_DAY = datetime(2025, 3, 3, tzinfo=UTC)
DAYS, RELEASE_DAY = 28, 14
OUTAGE_DAYS, SURGE_DAYS, BROKEN_DAY = range(6, 10), range(23, 26), 18
BROKEN_LINK = "/product/winter-jacket"
_RETURNING, _SURGE_EVERY = 0.25, 14
_SITE = "https://shop.example"
_HOURS = (2, 1, 1, 1, 1, 2, 3, 5, 6, 7, 8, 8, 9, 9, 8, 8, 8, 9, 10, 12, 12, 10, 7, 4)
_CHROME = "AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{}.0.0.0"
_SAFARI = "AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.3 Mobile/15E148 Safari/604.1"
_AGENTS = {
    f"Mozilla/5.0 (Windows NT 10.0; Win64; x64) {_CHROME} Safari/537.36": 30.0,
    f"Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) {_CHROME} Safari/537.36": 13,
    "Mozilla/5.0 (X11; Linux x86_64; rv:{0}.0) Gecko/20100101 Firefox/{0}.0": 7,
    f"Mozilla/5.0 (iPhone; CPU iPhone OS 18_3 like Mac OS X) {_SAFARI}": 23,
    f"Mozilla/5.0 (Linux; Android 10; K) {_CHROME} Mobile Safari/537.36": 21,
    f"Mozilla/5.0 (iPad; CPU OS 18_3 like Mac OS X) {_SAFARI}": 6,
}
_SOURCES = {"direct": 36.0, "search": 40, "social": 14, "email": 10}
_REFERRERS = {
    "direct": "-",
    "search": "https://www.google.com/",
    "social": "https://www.instagram.com/",
    "email": "https://mail.example.com/",
}
_CRAWLERS = (
    "Mozilla/5.0 (compatible; Googlebot/2.1)",
    "Mozilla/5.0 (compatible; bingbot/2.0)",
    "python-requests/2.32.3",
)
_PUBLIC_PAGES = (
    "/",
    "/sale",
    *PRODUCTS,
    *ARTICLES,
    *(p for group in PRODUCTS.values() for p in group),
)


@dataclass
class ShopLog:
    # Each person's visit: when it began, in seconds since 1970, and its pages.
    visits: list[tuple[int, list[str]]] = field(default_factory=list)
    robot_views: int = 0
    _lines: list[tuple[int, str]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(line for _, line in sorted(self._lines, key=lambda entry: entry[0]))

    def request(
        self,
        visitor: tuple[str, str],
        time: int,
        url: str,
        status: int = 200,
        referrer: str = "-",
        method: str = "GET",
    ) -> None:
        day = datetime.fromtimestamp(time, UTC)
        month = "JanFebMarAprMayJunJulAugSepOctNovDec"[3 * day.month - 3 : 3 * day.month]
        size = 0 if status == 304 else 900 + 311 * len(url)
        line = (
            f'{visitor[0]} - - [{day:%d}/{month}/{day:%Y:%H:%M:%S} +0000] "{method} {url} '
            f'HTTP/1.1" {status} {size} "{referrer}" "{visitor[1]}"\n'
        )
        self._lines.append((time, line))


def shop_log(visits: int = 10_000, seed: int = 1) -> ShopLog:
    rng, log = random.Random(seed), ShopLog()
    days_seen: dict[tuple[str, str], set[int]] = {}
    known: list[tuple[str, str]] = []
    for number in range(visits):
        is_surge = number % _SURGE_EVERY == 0
        day, time = _moment(rng, SURGE_DAYS if is_surge else range(DAYS))
        visitor = rng.choice(known) if known and rng.random() < _RETURNING else None
        if visitor is None or days_seen[visitor] & {day - 1, day, day + 1}:
            known.append(visitor := (_address(number), _browser(rng)))
        days_seen.setdefault(visitor, set()).add(day)
        _add_visit(log, rng, visitor, day, time, "social" if is_surge else pick(rng, _SOURCES))
    for number in range(visits // 80):
        _add_robot(log, rng, _address(visits + number), kind=number % 5)
    return log


def _address(number: int) -> str:
    """From the range reserved for documentation."""
    return f"2001:db8::{number >> 16:x}:{number & 0xFFFF:x}"


def _browser(rng: random.Random) -> str:
    return pick(rng, _AGENTS).format(rng.randrange(130, 135))


def _moment(rng: random.Random, days: range = range(DAYS)) -> tuple[int, int]:
    day, hour = rng.choice(days), rng.choices(range(24), _HOURS)[0]
    return day, int(FIRST_DAY.timestamp()) + day * 86_400 + hour * 3600 + rng.randrange(3600)


def _add_visit(
    log: ShopLog, rng: random.Random, visitor: tuple[str, str], day: int, time: int, source: str
) -> None:
    is_mobile = "Mobile" in visitor[1] and "iPad" not in visitor[1]
    path, failure = _cut_by_a_fault(
        rng, simulate_path(rng, source, is_mobile, day >= RELEASE_DAY), day
    )
    log.visits.append((time, path))
    has_cached_assets, referrer = rng.random() < 0.2, _REFERRERS[source]
    urls: list[str] = []
    for step, page in enumerate(path):
        url = page
        if page == "/search":
            url += "?q=" + rng.choice(("tent", "boots+size+42", "rain+cover", "day+pack"))
        elif step == 0 and source == "email":
            url += "?utm_source=newsletter"
        if _is_cached_back_click(path, step):
            referrer, time = _SITE + urls[step - 2], time + 9
            urls.append(urls[step - 2])
            continue
        urls.append(url)
        if page == GOAL:
            total = rng.lognormvariate(4.6, 0.5)
            log.request(visitor, time, f"/checkout/pay?total={total:.2f}", 303, referrer, "POST")
        elif page == "/cart":
            log.request(visitor, time, "/cart/add", 303, referrer, "POST")
        elif page in PRODUCTS and rng.random() < 0.05:
            log.request(visitor, time, f"{page}/", 301, referrer)
        log.request(visitor, time, url, 304 if page in path[:step] else 200, referrer)
        if rng.random() < 0.02:
            log.request(visitor, time + 2, url, 200, referrer)
        referrer = _SITE + url
        assets = ["/static/site.css", "/static/site.js"] * (step == 0)
        assets += [f"/images{page}.jpg"] * (page.startswith("/product") and page not in path[:step])
        for asset in [] if has_cached_assets else assets:
            log.request(visitor, time + 1, asset, 200, referrer)
        time += 4 + min(int(rng.lognormvariate(3.1, 0.9)), 900)
    if failure:
        url, status, method = failure
        log.request(visitor, time, url, status, referrer, method)


def _cut_by_a_fault(
    rng: random.Random, path: list[str], day: int
) -> tuple[list[str], tuple[str, int, str] | None]:
    """The pages that are seen, and the request that fails after the last of them."""
    if day >= BROKEN_DAY and "/sale" in path and rng.random() < 0.3:
        return path[: path.index("/sale") + 1], (BROKEN_LINK, 404, "GET")
    if day in OUTAGE_DAYS and GOAL in path and rng.random() < 0.6:
        return path[: path.index(GOAL)], ("/checkout/pay", 502, "POST")
    return path, None


def _is_cached_back_click(path: list[str], step: int) -> bool:
    """Back to a category and on to another product: the browser does not ask for the category."""
    if not 2 <= step < len(path) - 1 or path[step] not in PRODUCTS:
        return False
    return path[step - 2] == path[step] and path[step + 1] not in path[: step + 1]


def _add_robot(log: ShopLog, rng: random.Random, address: str, kind: int) -> None:
    """Kinds 0 and 1 give their names. 2 reads robots.txt, 3 hurries and 4 polls,
    all as browsers.
    """
    visitor = (address, rng.choice(_CRAWLERS) if kind < 2 else _browser(rng))
    time = _moment(rng)[1]
    if kind in (0, 2):
        log.request(visitor, time, "/robots.txt")
    for view in range(rng.randrange(25, 70)):
        log.request(visitor, time, "/sale" if kind == 4 else rng.choice(_PUBLIC_PAGES))
        log.robot_views += 1
        time += 300 if kind == 4 else view % 2 if kind == 3 else rng.randrange(2, 40)
