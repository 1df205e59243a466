"""The parts of a URL whose form shows them to be private. Each function takes distinct texts."""

import base64
import re

import polars as pl

from navcore.sessionize import urls

_QUERY = r"[\w%.\[\]-]+=(?s:.*)"
_EMAIL = r"[^/\s@]+(@|%(25)*40|[(\[]at[)\]])[^/\s@]+(\.|%2[eE])[a-zA-Z]{2,}"
# logo@2x.png and vue@3.4.min.js are no addresses.
_VERSIONED_FILE = r"^[^@]*@\d(x|\.\d)[^@]*$"
# Long runs of hex digits, UUIDs and JSON web tokens.
_TOKEN = r"[0-9a-fA-F]{24,}|[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|eyJ[\w-]+\.[\w.-]+"
_GAP = r"[ .+-]"
_NUMBERS = (
    r"(\d{1,3}\.){3}\d{1,3}",
    r"(?i:[0-9a-f]{4}(:[0-9a-f]{0,4}){2,7})",
    # Phone numbers: international, North American, and with a trunk prefix.
    rf"(\+|00[1-9])\d({_GAP}?\(?\d\)?){{7,13}}",
    rf"(1{_GAP})?(\(\d{{3}}\){_GAP}?|\d{{3}}{_GAP})\d{{3}}{_GAP}\d{{4}}",
    rf"0[1-9]\d{{0,3}}({_GAP}\d{{3,4}}{_GAP}?\d{{3,4}})",
    # Social security numbers and IBANs.
    r"\d{3}-\d\d-\d{4}",
    r"[A-Z]{2}\d\d[A-Z]{0,4}\d{10,26}",
)
_PRIVATE_NUMBER = rf"(^|/)({'|'.join(_NUMBERS)})\b"
_CARD = re.compile(r"(?<![\w-])[3-6]\d{3}([ +-]?\d){11,12}(?![\w-])")
# ASP.NET keeps a session's id in the path where a browser takes no cookies.
_COOKIELESS = r"/\((([A-Z]\([\w-]+\))+|[a-z0-5]{24})\)"
# What follows these is a secret if it holds a digit, mixes cases or is long and unbroken.
_SECRETIVE = "reset|confirm|verif|activat|unsubscribe|invit|token|magic|recover"
_SECRET_FOLDER = re.compile(rf"(?i:(/[\w-]{{0,30}}(?:{_SECRETIVE})[\w-]{{0,10}}))((?:/[^/]+)+)")
_WORDS = re.compile(r"([A-Z]?[a-z]{1,14}|\d{1,4})([-_]([A-Z]?[a-z]{1,14}|\d{1,4}))*(\.[a-z]{3,4})?")
_SEARCHING = "search|suche|recherche|buscar?|ricerca|zoeken|find"
_SEARCH = (
    rf"(?i)^(.*?/(?:{_SEARCHING}))/"
    r"(?:(?:results?|query|q|for|node)/)?[^/]+"
)
_SEARCH_PAGE = (
    r"(?i)/(advanced|results?|help|tips|all|index)$|/search/page/\d+$|\.(html?|php|aspx?|cgi|jsp)$"
)
# Most paths are small letters and short numbers, and none of the patterns here can match them.
_NOT_PLAIN = (
    rf"[^a-z0-9/._-]|[0-9]{{6}}|([0-9]+[.-]){{2}}[0-9]|[0-9a-f]{{8}}|"
    rf"([0-9][a-z][a-z0-9]*){{3}}|{_SECRETIVE}|{_SEARCHING}"
)
_UNBROKEN_RUN = re.compile(r"[A-Za-z0-9_-]{20,}")
_BASE64 = re.compile(r"(?<=/)[A-Za-z0-9+_-]{11,}={0,2}(?=/|$)")


def without_private_parts(names: pl.Series) -> pl.Series:
    places = names.str.contains(_NOT_PLAIN).arg_true()
    return (
        names.clone().scatter(places, _without_private_parts(names.gather(places)))
        if len(places)
        else names
    )


def _without_private_parts(names: pl.Series) -> pl.Series:
    """A name that is no URL may be a hash that stands for a page, so it keeps its tokens."""
    is_url = urls.is_url(names)
    paths = (
        names.str.replace_all(_COOKIELESS, "").replace("", "/").str.replace(f"[?;&]{_QUERY}", "")
    )
    paths = paths.zip_with(paths.str.contains(_SEARCH_PAGE), paths.str.replace(_SEARCH, "$1/:term"))
    paths = urls.rewritten(
        masked(paths),
        f"(?i){_SECRETIVE}",
        lambda path: _SECRET_FOLDER.sub(_without_secrets, path),
    )
    if is_url.all():
        return paths
    return paths.zip_with(
        is_url, names.str.replace(rf"\?{_QUERY}", "").str.replace_all(_EMAIL, ":email")
    )


def masked(texts: pl.Series) -> pl.Series:
    """With addresses, phone and card numbers and tokens replaced by placeholders."""
    texts = texts.zip_with(
        texts.str.contains(_VERSIONED_FILE), texts.str.replace_all(_EMAIL, ":email")
    )
    texts = texts.str.replace_all(_TOKEN, ":token").str.replace_all(_PRIVATE_NUMBER, "${1}:private")
    texts = urls.rewritten(
        texts, r"[3-6]\d{3}([ +-]?\d){11}", lambda text: _CARD.sub(_masked_if_card, text)
    )
    texts = urls.rewritten(
        texts,
        r"/[A-Za-z0-9+_-]*[a-z0-9][A-Z][A-Za-z0-9+_-]{7,}",
        lambda text: _BASE64.sub(_masked_if_email, text),
    )
    return urls.rewritten(
        texts,
        r"([0-9][A-Za-z][A-Za-z0-9]*){3}|([a-z0-9][A-Z][A-Za-z0-9_-]*){2}",
        lambda text: _UNBROKEN_RUN.sub(_masked_if_random, text),
    )


def _without_secrets(found: re.Match[str]) -> str:
    def is_plain(segment: str) -> bool:
        return segment[0] == ":" or (bool(_WORDS.fullmatch(segment)) and not segment[-4:].isdigit())

    segments = found[2].split("/")[1:]
    return "/".join([found[1], *(part if is_plain(part) else ":token" for part in segments)])


def _masked_if_card(run: re.Match[str]) -> str:
    """Card numbers pass Luhn's check. So does one product number in ten, if it is so long."""
    digits = [int(digit) for digit in reversed(run[0]) if digit.isdigit()]
    total = sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])
    return ":private" if total % 10 == 0 or len(digits) < len(run[0]) else run[0]


def _masked_if_email(run: re.Match[str]) -> str:
    text = run[0].rstrip("=")
    decoded = base64.urlsafe_b64decode(text[: len(text) - (len(text) % 4 == 1)] + "==")
    return ":email" if re.fullmatch(rb"[\w.+-]+@[\w-]+\.[\w.-]+", decoded) else run[0]


def _masked_if_random(run: re.Match[str]) -> str:
    """Words seldom switch from digits to letters, or between cases. Tokens do so all the time."""
    switches = max(len(re.findall(r"\d[A-Za-z]", part)) for part in re.split("[-_]", run[0]))
    humps = len(re.findall(r"[a-z\d][A-Z]", run[0]))
    flips = humps + len(re.findall(r"[A-Z][a-z]", run[0])) if re.search("[a-z]", run[0]) else 0
    has_digits = re.search(r"\d[A-Za-z]", run[0]) is not None
    # In CamelCase a capital starts a word. In a token, small letters seldom come three in a row.
    in_words = sum(map(len, re.findall(r"[a-z]{3,}", run[0]))) >= 0.4 * len(run[0])
    is_mixed = (has_digits and humps * 5 >= len(run[0])) or (flips >= 6 and not in_words)
    return ":token" if switches >= 3 or is_mixed else run[0]
