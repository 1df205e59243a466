"""A simulated site's log whose truth is known: browsers with caches, tabs and prefetching."""

import random
from dataclasses import dataclass, field
from datetime import UTC, datetime

START, DAY = 1_740_960_000, 86_400
ORIGIN = "https://site.example"
_WEBKIT = "AppleWebKit/537.36 (KHTML, like Gecko)"
_AGENTS = {
    f"Mozilla/5.0 (Windows NT 10.0; Win64; x64) {_WEBKIT} Chrome/{{}}.0.0.0 Safari/537.36": 40,
    f"Mozilla/5.0 (Linux; Android 10; K) {_WEBKIT} Chrome/{{}}.0.0.0 Mobile Safari/537.36": 25,
    "Mozilla/5.0 (iPhone; CPU iPhone OS 18_3 like Mac OS X) AppleWebKit/605.1.15 "
    "(KHTML, like Gecko) Version/{}.3 Mobile/15E148 Safari/604.1": 20,
    "Mozilla/5.0 (X11; Linux x86_64; rv:{0}.0) Gecko/20100101 Firefox/{0}.0": 15,
}
_SOURCES = {
    "-": 35,
    "https://www.google.com/": 45,
    "https://t.co/": 10,
    **{f"https://friend{number}.example/links": 1 for number in range(10)},
}
SECTIONS = [f"/{name}" for name in ("tea", "coffee", "cups", "gifts", "books", "sale")]
POSTS = [f"/blog/notes-on-{a}{b}" for a in "bcdfgh" for b in ("ale", "ill", "one", "ust")]
PRODUCTS = [f"{section}/{name}-blend" for section in SECTIONS for name in "abcdefghjk"]
PAGES = ["/", "/blog", "/cart", "/contact", *SECTIONS, *POSTS, *PRODUCTS]

# An address and an agent.
Client = tuple[str, str]


@dataclass
class Visit:
    client: Client
    start: int
    # Each page that was shown, and before each click the page on which it was made.
    pages: list[str] = field(default_factory=list)
    # How many of them come before going back for the last time, which leaves no trace in any log.
    traceable: int = 0


@dataclass
class Log:
    rng: random.Random
    visits: list[Visit] = field(default_factory=list)
    # Each robot's kind.
    robots: dict[Client, str] = field(default_factory=dict)
    _lines: list[tuple[float, str]] = field(default_factory=list)
    _addresses: int = 0

    @property
    def text(self) -> str:
        return "".join(line for _, line in sorted(self._lines, key=lambda line: line[0]))

    def request(
        self, client: Client, time: float, url: str, referrer: str = "-", status: int = 200
    ) -> None:
        """`url` may start with a method."""
        stamp = datetime.fromtimestamp(int(time), UTC).strftime("%d/%b/%Y:%H:%M:%S +0000")
        request = url if " " in url else f"GET {url}"
        fields = f'[{stamp}] "{request} HTTP/1.1" {status} 900 "{referrer}" "{client[1]}"'
        self._lines.append((time, f"{client[0]} - - {fields}\n"))

    def new_address(self) -> str:
        self._addresses += 1
        return f"2001:db8::{self._addresses >> 16:x}:{self._addresses & 0xFFFF:x}"

    def any_agent(self) -> str:
        agent = self.rng.choices(list(_AGENTS), list(_AGENTS.values()))[0]
        return agent.format(self.rng.randrange(126, 135))


def links_of(page: str) -> list[str]:
    if page in SECTIONS:
        return [*(product for product in PRODUCTS if product.startswith(f"{page}/")), "/"]
    if page in PRODUCTS:
        return [PRODUCTS[PRODUCTS.index(page) - 7], page.rpartition("/")[0], "/cart", "/"]
    if page in POSTS:
        return [_next_post(page), POSTS[POSTS.index(page) - 5], "/blog", "/", "/guide.pdf"]
    if page == "/blog":
        return POSTS
    return [link for link in (*SECTIONS, "/", "/blog", "/contact") if link != page]


def _next_post(post: str) -> str:
    return POSTS[POSTS.index(post) - 1]


def assets_of(page: str) -> list[str]:
    """Half of the posts, and the plain pages, have no picture of their own."""
    has_picture = page in PRODUCTS or page in SECTIONS or page in POSTS[::2]
    return ["/static/site.css", "/static/site.js", *[f"/images{page}.jpg"] * has_picture]


class Browser:
    """One person's. Its cache lasts from visit to visit, and may be older than the log."""

    def __init__(self, log: Log, client: Client, *, is_regular: bool) -> None:
        self._log, self._rng, self.client = log, log.rng, client
        known = self._rng.sample(PAGES, len(PAGES) // 2) if is_regular else []
        self._cache = {*known, *(asset for page in known for asset in assets_of(page))}
        self._time = 0.0
        # How long after a page has loaded it prefetches.
        self._idle = self._rng.choice((0.2, 0.2, 2, 5))
        self._is_back_at: str | None = None
        self._prefetched: set[str] = set()

    def visit(self, start: int) -> Visit:
        rng, visit = self._rng, Visit(self.client, start)
        self._time, self._prefetched = start, set()
        source = rng.choices(list(_SOURCES), list(_SOURCES.values()))[0]
        page = "/" if rng.random() < 0.4 else rng.choice([*POSTS, *SECTIONS, *PRODUCTS[::3]])
        # For each tab, the pages that Back leads through, each with the referrer it was asked with.
        tabs = [[(page, source)]]
        self._open(visit, page, source)
        while tabs:
            history = tabs[-1]
            page, referrer = history[-1]
            self._read(page)
            lot = rng.random()
            if lot < 0.22 or (page.endswith(".pdf") and len(history) == 1):
                tabs.pop()
            elif len(history) > 1 and (lot < 0.42 or page.endswith(".pdf")):
                del history[max(1, len(history) - rng.choice((1, 1, 1, 2))) :]
                self._go_back(visit, *history[-1])
            elif lot > 0.98:
                self._log.request(self.client, self._time, page, referrer, 304)
                self._time += 1
            else:
                links = links_of(page)
                # A link to a page just seen is less tempting.
                weights = [0.2 if link in visit.pages[-4:] else 1 for link in links]
                target = rng.choices(links, weights)[0]
                if visit.pages[-1] != page:
                    visit.pages.append(page)
                self._open(visit, target, ORIGIN + page)
                if lot > 0.92:
                    tabs.insert(-1, [(target, ORIGIN + page)])
                else:
                    history.append((target, ORIGIN + page))
        if self._is_back_at not in (None, visit.pages[-1]):
            visit.pages.append(str(self._is_back_at))
        return visit

    def _go_back(self, visit: Visit, page: str, referrer: str) -> None:
        """Mostly from memory. Otherwise the browser repeats its first request, referrer and all."""
        self._is_back_at = page
        if self._rng.random() < 0.15 and visit.pages[-1] != page:
            self._open(visit, page, referrer, is_click=False)

    def _open(self, visit: Visit, page: str, referrer: str, *, is_click: bool = True) -> None:
        log, rng, time, here = self._log, self._rng, self._time, ORIGIN + page
        visit.pages.append(page)
        visit.traceable, self._is_back_at = len(visit.pages), None
        if page == "/cart" and is_click:
            log.request(self.client, time, "POST /cart/add", referrer, 303)
        elif page in SECTIONS and is_click and rng.random() < 0.1:
            log.request(self.client, time, f"{page}/", referrer, 301)
        if page in self._prefetched:
            self._prefetched.remove(page)
        else:
            is_kept = page in self._cache and rng.random() < 0.5
            log.request(self.client, time + 0.1, page, referrer, 304 if is_kept else 200)
        self._cache.add(page)
        if page.endswith(".pdf"):
            for _ in range(rng.randrange(25)):
                log.request(self.client, time + rng.uniform(0.2, 2), page, here, 206)
            return
        loaded = time + min(0.3 + rng.expovariate(1), 3)
        for asset in assets_of(page):
            if asset not in self._cache or rng.random() < 0.03:
                log.request(self.client, rng.uniform(time + 0.2, loaded), asset, here)
                self._cache.add(asset)
        if page == "/contact":
            log.request(self.client, time + 0.4, "/widgets/map", here)
            log.request(self.client, time + 0.8, "/static/map.png", f"{ORIGIN}/widgets/map")
        if page in SECTIONS:
            log.request(self.client, time + 0.5, "/translations", here)
        if page == "/cart":
            log.request(self.client, loaded, "/ping", here, 204)
        if page in POSTS and "Firefox" in self.client[1]:
            log.request(self.client, loaded + self._idle, _next_post(page), here)
            self._prefetched.add(_next_post(page))
            self._time += self._idle

    def _read(self, page: str) -> None:
        seconds = 3.5 + min(self._rng.lognormvariate(2.8, 1), 400)
        if page == "/cart":
            for poll in range(15, int(seconds), 15):
                self._log.request(self.client, self._time + poll, "/cart/status", ORIGIN + page)
        self._time += seconds


def add_people(log: Log, count: int, days: int) -> None:
    """A tenth of them sit in offices, where many share an address."""
    rng, offices = log.rng, [log.new_address() for _ in range(count // 250 + 1)]
    clients: dict[Client, None] = {}
    while len(clients) < count:
        address = rng.choice(offices) if rng.random() < 0.1 else log.new_address()
        clients[address, log.any_agent()] = None
    for client in clients:
        browser = Browser(log, client, is_regular=rng.random() < 0.15)
        for day in sorted(rng.sample(range(days), min(days, rng.choice((1, 1, 1, 2, 3))))):
            log.visits.append(browser.visit(START + day * DAY + rng.randrange(DAY * 3 // 4)))
