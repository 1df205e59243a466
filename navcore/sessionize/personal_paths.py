"""Segments of paths that belong to one person, as in /users/NAME, found by who visits them."""

import polars as pl

_DEEPEST = 6
_PEOPLE = (
    r"/(u|users?|profiles?|members|people|persons?|accounts|patients?|customers|clients|students|"
    r"employees|candidates|benutzer|mitglieder|kunden?|usuarios?|utilisateurs?)/$"
)
# What sites put beside their people's pages, and accounts that are named after a part of the site.
_COMMON = (
    r"^(log|sign)[-_]?(in|out|up|on|off)|^(pass|regist|confirm|reset|verif|activat|forgot|auth)|"
    r"^(me|my|new|add|all|edit|create|update|delete|list|view|show|index|home|search|settings?|"
    r"profile|account|dashboard|orders?|billing|admin|test|demo|guest|user|api|www|root|support|"
    r"help|info|shop|blog|page|join|benefits|stories|:\w+)$"
)
_RANDOM = r"^[A-Za-z0-9]{12,}$"
_MIXED_CASE = r"^[A-Za-z0-9_-]{8,}[a-z0-9][A-Z][A-Za-z0-9_-]*$"
_UNSPEAKABLE = r"(?i)[b-df-hj-np-tv-xz]{5}|\d[a-z]+\d"
_FEWEST = 3
_FOLDER, _NAME = pl.col("folder"), pl.col("name")


def without_personal_segments(visits: pl.DataFrame, accounts: pl.Series) -> pl.Series:
    """The paths, with such segments as `:name`, or as `:id` if they are numbers.

    Args:
        visits: For each `path` the `lowest` and the `highest` number among its visitors, and
            whether one of them `returned` to it in another session.
        accounts: The names that the log gives for its visitors.
    """
    accounts = accounts.str.to_lowercase().str.replace(r"^.*\\", "").implode()
    visits = visits.with_row_index()
    paths = visits["path"]
    for depth in range(1, _DEEPEST + 1):
        pattern = (
            rf"(?s)^(?<site>//[^/]*)?(?<folder>(?:/[^/?]+){{{depth - 1}}}/)"
            r"(?<name>[^/?]+)(?<rest>.*)$"
        )
        visits = visits.with_columns(pl.col("path").str.extract_groups(pattern).struct.unnest())
        visits = visits.drop_nulls("name")
        if visits.is_empty():
            break
        personal = pl.struct(_FOLDER, _NAME).is_in(
            _personal(visits, accounts).to_struct().implode()
        )
        mask = pl.when(_NAME.str.contains(r"^\d+$")).then(pl.lit(":id")).otherwise(pl.lit(":name"))
        masked = pl.concat_str("site", _FOLDER, mask, "rest", ignore_nulls=True)
        visits = visits.with_columns(
            path=pl.when(personal).then(masked).otherwise("path"), personal=personal
        )
        changed = visits.filter("personal")
        paths = paths.clone().scatter(changed["index"], changed["path"])
        visits = visits.filter(pl.col("rest").str.starts_with("/"))
    return paths


def _personal(visits: pl.DataFrame, accounts: pl.Series) -> pl.DataFrame:
    """The pairs of `folder` and `name` to mask."""
    bare = (
        _NAME.str.to_lowercase()
        .str.strip_chars_start("~@")
        .str.replace(r"\.(html?|php|aspx?|png|jpe?g)$", "")
    )
    is_own = pl.col("lowest") == pl.col("highest")
    of_people = pl.col("of_people")

    def is_usual(mark: pl.Expr, fewest: int) -> pl.Expr:
        """It holds for half of a folder's names, and for those of several visitors."""
        owners = pl.col("lowest").filter(mark).n_unique()
        return ((mark.mean() >= 0.5) & (owners >= fewest)).over(_FOLDER)

    is_account = pl.col("is_account")
    by_account = is_account & (
        of_people
        | is_own
        | pl.col("bare").str.contains("[^a-z]")
        | (is_account.sum().over(_FOLDER) > 1)
    )
    return (
        visits.lazy()
        .group_by(_FOLDER, _NAME)
        .agg(pl.col("lowest").min(), pl.col("highest").max(), pl.col("returned").any())
        .with_columns(has_tokens=(_NAME == ":token").any().over(_FOLDER))
        .with_columns(bare=bare)
        .filter(~pl.col("bare").str.contains(_COMMON))
        .with_columns(
            of_people=_FOLDER.str.contains(f"(?i){_PEOPLE}") | _NAME.str.contains("^[~@]"),
            is_account=pl.col("bare").is_in(accounts),
            is_random=is_own & _NAME.str.contains(_RANDOM) & _NAME.str.contains(_UNSPEAKABLE),
        )
        .filter(
            by_account
            | (of_people & (is_own | is_usual(is_own & of_people, _FEWEST)))
            | (is_own & is_usual(is_own & pl.col("returned"), _FEWEST))
            | (is_own & pl.col("has_tokens") & _NAME.str.contains(_MIXED_CASE))
            | (is_own & _NAME.str.contains(_RANDOM) & is_usual(pl.col("is_random"), _FEWEST))
        )
        .select(_FOLDER, _NAME)
        .collect()
    )
