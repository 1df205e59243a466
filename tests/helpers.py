"""Small inputs that many tests need."""

import json
import random
import subprocess
import sys
from datetime import UTC, datetime

from navcore import Project, Sessions
from navcore.ingest.io.source import Source

BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"
START = 1_741_600_800
HOSTILE_PAGES = [
    "/<img src=x onerror=alert(1)>",
    "/![pic](http://localhost:9/x.png).html",
    '/"quoted" \\ <b>bold</b> &amp;',
    "=SUM(1+1)",
    "/</script></style><a href='http://localhost:9/'>x</a>.html",
]


def log_line(
    url, second=0, client="192.0.2.1", status=200, agent=BROWSER, referrer="-", method="GET"
):
    stamp = datetime.fromtimestamp(START + second, UTC).strftime("%d/%b/%Y:%H:%M:%S +0000")
    return f'{client} - - [{stamp}] "{method} {url} HTTP/1.1" {status} 512 "{referrer}" "{agent}"\n'


def load_texts(*contents, reading=None, **rules):
    sources = [
        Source(f"file{number}", content if isinstance(content, bytes) else content.encode())
        for number, content in enumerate(contents)
    ]
    return Project(*sources, input=reading, **rules)


def paths_in(*contents, **options):
    return sorted(map(list, load_texts(*contents, **options).sessions))


def random_chain(rng, pages, ending=0.2):
    """For each page and for the start (None): the weights of the pages, then of ending."""
    chain = {}
    for page in (None, *pages):
        weights = [rng.random() ** 3 for _ in pages]
        chain[page] = [*weights, 0 if page is None else sum(weights) * ending / (1 - ending)]
    return chain


def walk_chain(rng, chain, pages):
    path = []
    while page := rng.choices([*pages, None], chain[path[-1] if path else None])[0]:
        path.append(page)
    return path


def first_order_sessions(seed, count=4000, pages="abcdefgh"):
    rng = random.Random(seed)
    chain = random_chain(rng, pages)
    return Sessions.from_paths(walk_chain(rng, chain, pages) for _ in range(count))


def uniform_sessions(seed, count=3000, pages=20):
    rng = random.Random(seed)
    return Sessions.from_paths(
        [f"p{rng.randrange(pages)}" for _ in range(rng.randint(2, 6))] for _ in range(count)
    )


def run_navcore(*arguments, **options):
    command = [sys.executable, "-m", "navcore", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def navcore_json(*arguments):
    result = run_navcore(*arguments, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)
