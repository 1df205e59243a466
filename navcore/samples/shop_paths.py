"""How simulated people move through the simulated shop. Four effects are planted:

1. People who reach the cart from search go to the checkout far more often than others.
2. The address form loses mobile visitors.
3. A release halfway through adds a sign-in page before the checkout, where many leave.
4. People who come to the shipping page from the cart mostly go back to it.

Back clicks return to the page before, so a product's next page also goes with the way in.
"""

import random

GOAL = "/checkout/thank-you"
PRODUCTS = {
    "/tents": ("/product/ridge-tent", "/product/family-dome", "/product/solo-bivy"),
    "/boots": ("/product/trail-boot", "/product/summit-boot", "/product/camp-sandal"),
    "/packs": ("/product/day-pack", "/product/trek-65"),
}
ARTICLES = ("/blog/packing-list", "/blog/choosing-a-tent")
_CATEGORY_OF = {product: category for category, group in PRODUCTS.items() for product in group}
_LEAVE, _BACK = "leave", "back"

Choices = dict[str, float]


def simulate_path(
    rng: random.Random, source: str, is_mobile: bool, is_after_release: bool
) -> list[str]:
    path = [pick(rng, _entries(source))]
    while True:
        before = path[-2] if len(path) > 1 else None
        page = pick(rng, _next_pages(path[-1], before, is_mobile, is_after_release))
        if page == _LEAVE:
            return path
        path.append((before or "/") if page == _BACK else page)


def pick(rng: random.Random, choices: Choices) -> str:
    return rng.choices(list(choices), list(choices.values()))[0]


def _spread(pages: tuple[str, ...], total: float) -> Choices:
    """Earlier pages are more popular."""
    weights = [1 / (rank + 1.5) for rank in range(len(pages))]
    return {
        page: total * weight / sum(weights) for page, weight in zip(pages, weights, strict=True)
    }


def _entries(source: str) -> Choices:
    categories, products = tuple(PRODUCTS), tuple(_CATEGORY_OF)
    if source == "search":
        return {"/": 40} | _spread(categories, 25) | _spread(products, 20) | _spread(ARTICLES, 15)
    if source == "social":
        return {"/": 30, "/sale": 25} | _spread(ARTICLES, 45)
    return {"/sale": 70, "/": 30} if source == "email" else {"/": 92} | _spread(categories, 8)


def _next_pages(page: str, before: str | None, is_mobile: bool, is_after_release: bool) -> Choices:
    categories, products = tuple(PRODUCTS), tuple(_CATEGORY_OF)
    checkout = "/checkout/sign-in" if is_after_release else "/checkout/address"
    if page in PRODUCTS:
        return _spread(PRODUCTS[page], 66) | {"/": 7, "/search": 7, _LEAVE: 20}
    if page in _CATEGORY_OF:
        siblings = tuple(other for other in PRODUCTS[_CATEGORY_OF[page]] if other != page)
        back = {_BACK: 24.0} if before != "/cart" else {}
        return back | _spread(siblings, 12) | {"/cart": 28, "/shipping": 5, _LEAVE: 31}
    if page == "/cart" and before == "/search":
        return {checkout: 78, "/shipping": 6, "/search": 6, _LEAVE: 10}
    if page == "/shipping" and before == "/cart":
        return {"/cart": 62, "/returns": 8, _LEAVE: 30}
    table: dict[str, Choices] = {
        "/": _spread(categories, 48) | {"/search": 24, "/sale": 8, ARTICLES[0]: 3, _LEAVE: 17},
        "/search": _spread(products, 42) | {"/cart": 30, "/": 6, _LEAVE: 22},
        "/sale": _spread(products, 58) | {"/": 12, _LEAVE: 30},
        ARTICLES[0]: {"/packs": 20, ARTICLES[1]: 12, "/": 10, _LEAVE: 58},
        ARTICLES[1]: {"/tents": 34, "/product/ridge-tent": 12, _LEAVE: 54},
        "/shipping": {"/returns": 25, "/": 30, _LEAVE: 45},
        "/returns": {"/": 35, _LEAVE: 65},
        "/cart": _spread(categories, 16) | {checkout: 38, "/shipping": 16, _LEAVE: 30},
        "/checkout/sign-in": {"/checkout/address": 66, _LEAVE: 34},
        "/checkout/address": {
            "/checkout/payment": 48 if is_mobile else 88,
            _LEAVE: 52 if is_mobile else 12,
        },
        "/checkout/payment": {GOAL: 90, _LEAVE: 10},
        GOAL: {"/": 6, _LEAVE: 94},
    }
    return table[page]
