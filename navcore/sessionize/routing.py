"""Query parameters that choose the page, as in /index.php?page=news. All others are dropped."""

import polars as pl

from navcore.core.settings.sessions import SessionSettings
from navcore.sessionize import masking, urls
from navcore.sessionize.dataset import Routes

_USUAL = (
    r"^(page|view|action|option|route|module|controller|section|task|title|do|act|mod|content|"
    r"pg|seite)$"
)
_NUMBERED = r"^(p|id|page_?id|pid|cat|itemid|articleid|topic)$"
_SEARCH = r"search|suche|recherche|busca|ricerca|zoek"
_PRIVATE = (
    r"^(q|s|k|kw|term|text|find|u|e|to|ref|from|src|source|name|code|state|lang|sort|order)$|"
    r"^(qt|words?)$|query|keyword|"
    f"{_SEARCH}|"
    r"token|key|mail|user|sess|sid|pass|auth|sig|hash|nonce|secret|phone|login|redirect|utm_|clid|"
    r"customer|client|member|account|campaign|gad_"
)
_SCRIPT = r"(?i)/$|\.(php\d?|aspx?|cgi|jsp|do|cfm|pl)$"
# Lengths are tested apart, for a counted repeat of \w takes a long time to compile.
_PLAIN_VALUE = r"^[\w/:.,'()! +-]+$"
_MOST_PARAMETERS = 3


def routing_queries(
    texts: pl.Series, paths: pl.Series, views: pl.Series, settings: SessionSettings, known: Routes
) -> tuple[pl.Series, Routes]:
    """For each distinct URL the part of its query that is kept, and the routes that were found.

    The `known` routes, found in earlier data, hold here too.
    """
    queries = pl.repeat("", len(texts), dtype=pl.String, eager=True)
    table = pl.DataFrame({"path": paths, "views": views, "query": texts}).with_row_index()
    table = table.with_columns(path_views=pl.col("views").sum().over("path"))
    eligible = pl.col("path").str.contains(_SCRIPT) | bool(settings.routing_parameters)
    pair = pl.col("query").str.splitn("=", 2).struct.rename_fields(["name", "value"])
    pairs = (
        table.filter(eligible)
        .with_columns(pl.col("query").str.extract(r"^[^#?]*\?([^#]*)").str.split("&"))
        .explode("query")
        .with_columns(pair.struct.unnest())
        .filter(pl.col("value") != "")
        .unique(["index", "name"], keep="first", maintain_order=True)
    )
    if pairs.is_empty():
        return queries, ()
    is_kept = pl.col("name").is_in(list(settings.routing_parameters))
    routes = pl.DataFrame(known, dict.fromkeys(("path", "name"), pl.String), orient="row")
    if settings.detect_routing:
        routes = routes.vstack(_detected(pairs, int(views.sum()))).unique()
    is_kept |= pl.struct("path", "name").is_in(routes.to_struct().implode())
    pairs = pairs.filter(is_kept).sort("index", "name")
    values = masking.masked(urls.decoded(pairs["value"]))
    is_plain = values.str.contains(_PLAIN_VALUE) & (values.str.len_chars() <= 100)
    values = values.zip_with(is_plain, pl.Series([":other"]))
    spelled = pairs.select("index", query=pl.col("name") + "=" + values)
    kept = spelled.group_by("index").agg(query="?" + pl.col("query").str.join("&"))
    return queries.scatter(kept["index"], kept["query"]), tuple(
        routes.with_columns(masking.without_private_parts(routes["path"])).rows()
    )


def _detected(pairs: pl.DataFrame, all_views: int) -> pl.DataFrame:
    """The (path, name) pairs that route.

    A parameter must come with a good part of its script's views and take several plain values.
    Unless its name is a usual one for the job, the script must also carry much of the site, and
    each value must recur.
    """
    views, name = pl.col("views"), pl.col("name").str.to_lowercase()

    def share_of(pattern: str) -> pl.Expr:
        value = pl.col("value")
        fits = value.str.contains(pattern) & (value.str.len_chars() <= 200)
        return (views * fits).sum() / views.sum()

    stats = (
        pairs.filter(
            ~name.str.contains(_PRIVATE),
            pl.col("path").str.contains(_SCRIPT),
            ~pl.col("path").str.contains(f"(?i){_SEARCH}"),
        )
        .group_by("path", "name")
        .agg(
            views.sum(),
            presence=views.sum() / pl.col("path_views").first(),
            weight=pl.col("path_views").first() / all_views,
            values=pl.col("value").n_unique(),
            plain=share_of(r"^[\w/:.,'()!%+-]+$"),
            numeric=share_of(r"^\d+$"),
            nested=share_of(r"/|%2[fF]"),
        )
    )
    is_worded = pl.col("numeric") < 0.5
    # Yii routes with r=site/about, where other sites put a referral code.
    is_usual = name.str.contains(_USUAL) | ((name == "r") & (pl.col("nested") >= 0.5))
    # /?page=2 goes on with a list.
    is_numbered = name.str.contains(_NUMBERED) | ((name == "page") & (pl.col("path") != "/"))
    by_name = (is_usual & is_worded) | (is_numbered & (pl.col("weight") >= 0.5))
    by_use = (
        is_worded
        & (pl.col("path") != "/")
        & (pl.col("weight") >= 0.5)
        & (pl.col("presence") >= 0.7)
        & (pl.col("values") >= 3)
        & (views >= 5 * pl.col("values"))
    )
    presence = pl.col("presence").sum().over("path")
    return (
        stats.filter(pl.col("plain") >= 0.9, by_name | by_use)
        # Several names may share the job, as p, page_id and cat do in WordPress.
        .filter(presence >= 0.3, (pl.col("values").sum().over("path") >= 2) | (presence < 1))
        .sort("presence", "name", descending=[True, False])
        .group_by("path")
        .head(_MOST_PARAMETERS)
        .select("path", "name")
    )
