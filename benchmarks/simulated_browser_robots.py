"""Robots that call themselves browsers, for the simulated site."""

from collections.abc import Callable

from benchmarks.simulated_browser import DAY, ORIGIN, PAGES, START, Client, Log, assets_of, links_of

_GUESSES = ("/.env", "/.git/config", "/backup", "/console", "/old/login", "/shell.php", "/debug")


def _crawl(
    log: Log, client: Client, time: float, pause: tuple[float, float], *, renders: bool
) -> None:
    """Along the links, breadth first, with true referrers."""
    queue, seen = [("/", "-")], {"/"}
    for page, referrer in (queue[step] for step in range(log.rng.randrange(25, 80))):
        log.request(client, time, page, referrer)
        for asset in assets_of(page) * renders:
            log.request(client, time + 0.2, asset, ORIGIN + page)
        queue += [
            (link, ORIGIN + page) for link in dict.fromkeys(links_of(page)) if link not in seen
        ]
        seen.update(links_of(page))
        time += log.rng.uniform(*pause)


def polite_crawler(log: Log, client: Client, time: float) -> None:
    log.request(client, time, "/robots.txt")
    _crawl(log, client, time + 1, (3, 40), renders=log.rng.random() < 0.5)


def slow_crawler(log: Log, client: Client, time: float) -> None:
    _crawl(log, client, time, (3, 40), renders=False)


def headless_browser(log: Log, client: Client, time: float) -> None:
    _crawl(log, client, time, (0.5, 2), renders=True)


def scraper(log: Log, client: Client, time: float) -> None:
    for page in log.rng.sample(PAGES, log.rng.randrange(4, 40)):
        log.request(client, time := time + log.rng.uniform(1, 90), page)


def monitor(log: Log, client: Client, time: float) -> None:
    for check in range(log.rng.randrange(24, 100)):
        log.request(client, time + 300 * check + log.rng.random(), "/")


def rotating_agent(log: Log, client: Client, time: float) -> None:
    for page in log.rng.sample(PAGES, log.rng.randrange(10, 30)):
        disguise = client[0], log.any_agent()
        log.robots[disguise] = "rotating agent"
        log.request(disguise, time := time + log.rng.uniform(0.2, 120), page)


def scanner(log: Log, client: Client, time: float) -> None:
    """The site answers 200 to anything."""
    for guess in log.rng.sample(_GUESSES, log.rng.randint(1, 4)):
        log.request(client, time := time + log.rng.uniform(0, 3), guess)


def referrer_spam(log: Log, client: Client, time: float) -> None:
    site = f"http://offer{int(log.rng.paretovariate(0.6))}.example/"
    for _ in range(log.rng.randint(1, 3)):
        log.request(client, time := time + log.rng.uniform(0, 3), "/", site)


def single_fetch(log: Log, client: Client, time: float) -> None:
    """Its one line is the very line of a person with a full cache who leaves at once."""
    log.request(client, time, log.rng.choice(PAGES))


ROBOTS: dict[Callable[[Log, Client, float], None], int] = {
    polite_crawler: 2,
    slow_crawler: 2,
    headless_browser: 1,
    scraper: 3,
    monitor: 1,
    rotating_agent: 1,
    scanner: 5,
    referrer_spam: 8,
    single_fetch: 2,
}


def add_robots(log: Log, count: int, days: int) -> None:
    for robot in log.rng.choices(list(ROBOTS), list(ROBOTS.values()), k=count):
        client = log.new_address(), log.any_agent()
        if robot is not rotating_agent:
            log.robots[client] = robot.__name__.replace("_", " ")
        robot(log, client, START + log.rng.randrange(days * DAY))
