"""Simulated traffic of any size, with the variety of a real site, in every format."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl

from navcore import Sessions
from navcore.core.arrays import Ints, offsets_of, row_numbers

_START = 1_740_960_000
_AGENTS = (
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/1{}.0.{}.0 Safari/537.36",
    "Mozilla/5.0 (Linux; Android 1{}; SM-A{}F) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/131.0.0.0 Mobile Safari/537.36",
    "Mozilla/5.0 (iPhone; CPU iPhone OS 1{}_2 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E{} "
    "Safari/604.1",
)


def _popular(random: np.random.Generator, choices: int, size: int) -> Ints:
    """A Zipf-like draw: low numbers are common, and the tail is long."""
    return np.asarray(np.expm1(random.random(size) * np.log(choices + 1)), np.int64)


def sessions(count: int, pages: int, mean_length: float, seed: int = 0) -> Sessions:
    """Mostly along a few links of each page, and now and then to any page."""
    random = np.random.default_rng(seed)
    lengths = random.geometric(1 / mean_length, count)
    offsets, links = offsets_of(lengths), _popular(random, pages, pages * 8).reshape(pages, 8)
    ids = np.where(
        random.random(offsets[-1]) < 0.5,
        _popular(random, pages, offsets[-1]),
        random.integers(pages, size=offsets[-1]),
    )
    starts = offsets[:-1]
    for step in range(1, int(lengths.max())):
        starts, lengths = starts[lengths > step], lengths[lengths > step]
        views = starts[random.random(len(starts)) < 0.85] + step
        ids[views] = links[ids[views - 1], _popular(random, 8, len(views))]
    names = tuple(
        sorted(f"/section-{'abcdefghijkl'[page % 12]}/story-{page:x}x" for page in range(pages))
    )
    return Sessions(ids.astype(np.int32), offsets, names).select(np.arange(count))


def requests(lines: int, day: int = 0) -> pl.DataFrame:
    """One day: about 20 requests a visitor, 5,000 agents, 20,000 pages, and a third of it pages."""
    random = np.random.default_rng(day)
    visits = sessions(lines // 14, 20_000, 5, day)
    view = np.repeat(np.arange(visits.page_views), 3)[:lines]
    visit, is_page = row_numbers(visits.offsets)[view], np.arange(len(view)) % 3 == 0
    visitor = random.integers(lines // 20, size=len(visits))[visit] + day * lines // 40
    waited = np.cumsum(random.lognormal(3, 1, visits.page_views))
    seconds = (
        _START
        + day * 86_400
        + random.integers(86_400, size=len(visits))[visit]
        + waited[view]
        - waited[visits.offsets[visit]]
    )
    agents = [
        _AGENTS[n % 3].format(n % 9, n)
        if n % 20 != 7
        else f"Mozilla/5.0 (compatible; Examplebot/{n})"
        for n in range(5000)
    ]
    names = pl.Series(visits.pages)
    table = pl.DataFrame(
        {
            "time": pl.Series(seconds.astype(np.int64) * 10**6).cast(pl.Datetime("us")),
            "visitor": visitor,
            "page": names.gather(visits.page_ids[view]),
            "before": names.gather(visits.page_ids[view - 1]),
            "is_page": is_page,
            "is_entry": view == visits.offsets[visit],
            "agent": pl.Series(agents).gather(
                _popular(np.random.default_rng(0), 5000, int(visitor.max()) + 1)[visitor]
            ),
            "asset": _popular(random, 30_000, len(view)),
            "lot": random.random(len(view)),
        }
    )
    page, lot, number = pl.col("page"), pl.col("lot"), pl.col("visitor")
    return table.sort("time", maintain_order=True).select(
        "time",
        "agent",
        address=pl.format(
            "{}.{}.{}.{}", 11 + number % 100, number // 100 % 250, number // 25_000, number % 199
        ),
        url=pl.when(~pl.col("is_page"))
        .then(pl.format("/static/file-{}.png", "asset"))
        .when(lot < 0.05)
        .then(pl.format("{}?utm_id={}", page, number))
        .otherwise(page),
        status=pl.when(lot > 0.98).then(404).when(lot > 0.9).then(304).otherwise(200),
        referrer=pl.when(pl.col("is_page") & pl.col("is_entry"))
        .then(pl.lit("https://www.google.com/"))
        .otherwise("https://site.example" + pl.when("is_page").then("before").otherwise(page)),
    )


def _stamp(layout: str) -> pl.Expr:
    return pl.col("time").dt.to_string(layout)


_ISO = "%Y-%m-%dT%H:%M:%S%.6fZ"
_MICROS = pl.col("time").dt.epoch("us")
_W3C = (
    "#Fields: date time s-ip cs-method cs-uri-stem cs-uri-query s-port cs-username c-ip "
    "cs(User-Agent) cs(Referer) sc-status sc-substatus sc-win32-status time-taken\n"
)
_SNOWPLOW = {
    3: _stamp("%F %T%.3f"),
    5: pl.lit("page_view"),
    15: pl.col("address"),
    29: "https://site.example" + pl.col("url"),
    31: pl.col("referrer"),
    77: pl.col("agent"),
    124: _stamp("%F %T%.3f"),
}


def _json(**fields: pl.Expr) -> pl.Expr:
    return pl.struct(value.alias(name) for name, value in fields.items()).struct.json_encode()


def _as_lines(line: pl.Expr, header: str = "") -> Callable[[pl.DataFrame, Path], None]:
    def write(table: pl.DataFrame, path: Path) -> None:
        with path.open("wb") as file:
            file.write(header.encode())
            table.select(line).write_csv(file, include_header=False, quote_style="never")

    return write


def _events(table: pl.DataFrame) -> pl.DataFrame:
    return table.select(
        user_id=pl.col("address").hash().cast(pl.String),
        timestamp="time",
        page=pl.col("url").str.replace(".png", "x", literal=True),
    )


WRITERS: dict[str, Callable[[pl.DataFrame, Path], None]] = {
    "combined": _as_lines(
        pl.format(
            '{} - - [{}] "GET {} HTTP/1.1" {} 5120 "{}" "{}"',
            "address",
            _stamp("%d/%b/%Y:%H:%M:%S +0000"),
            "url",
            "status",
            "referrer",
            "agent",
        )
    ),
    "IIS": _as_lines(
        pl.format(
            "{} 192.0.2.1 GET {} - 443 - {} {} {} {} 0 0 15",
            _stamp("%F %T"),
            "url",
            "address",
            pl.col("agent").str.replace_all(" ", "+"),
            "referrer",
            "status",
        ),
        _W3C,
    ),
    "AWS ALB": _as_lines(
        pl.format(
            'https {} app/site/1 {}:4711 192.0.2.1:80 0.001 0.1 0.000 {} 200 225 5120 "GET '
            'https://site.example:443{} HTTP/1.1" "{}" '
            'ECDHE-RSA-AES128-GCM-SHA256 TLSv1.2 arn:aws:group "Root=1" "site.example" '
            '"arn:aws:acm" 0 {} "forward" "-" "-" "192.0.2.1:80" "200" "-" "-"',
            _stamp(_ISO),
            "address",
            "status",
            "url",
            "agent",
            _stamp(_ISO),
        )
    ),
    "Caddy JSON": _as_lines(
        _json(
            level=pl.lit("info"),
            ts=_MICROS / 1e6,
            request=pl.struct(
                remote_ip="address",
                method=pl.lit("GET"),
                host=pl.lit("site.example"),
                uri="url",
                headers=pl.struct(
                    pl.concat_list("agent").alias("User-Agent"), Referer=pl.concat_list("referrer")
                ),
            ),
            status=pl.col("status"),
        )
    ),
    "GA4 JSON": _as_lines(
        _json(
            event_timestamp=_MICROS.cast(pl.String),
            event_name=pl.lit("page_view"),
            user_pseudo_id=pl.col("address"),
            event_params=pl.concat_list(
                pl.struct(
                    key=pl.lit("page_location"),
                    value=pl.struct(string_value="https://site.example" + pl.col("url")),
                ),
                pl.struct(key=pl.lit("page_referrer"), value=pl.struct(string_value="referrer")),
            ),
        )
    ),
    "Snowplow": _as_lines(
        pl.concat_str(
            [
                _SNOWPLOW.get(place, pl.lit("x" if place in (0, 130) else ""))
                for place in range(131)
            ],
            separator="\t",
        )
    ),
    "CSV": lambda table, path: _events(table).write_csv(path),
    "Parquet": lambda table, path: _events(table).write_parquet(path),
}
