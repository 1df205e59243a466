import numpy as np

from navcore.core.cache import Cache, bytes_in


def test_the_cache_is_bounded_in_bytes_and_drops_what_was_used_longest_ago():
    cache, made = Cache(2500), []

    def get(name, size=1000):
        return cache.get(name, lambda: made.append(name) or np.zeros(size, np.uint8))

    for name in "abacab":
        get(name)
    assert (made, cache.size) == (list("abcb"), 2000)
    assert get("large", 10_000) is get("large", 10_000)


def test_a_fork_has_the_earlier_results_and_keeps_its_later_ones_to_itself():
    cache = Cache()
    cache.get("earlier", lambda: 1)
    fork = cache.fork()
    assert (fork.get("earlier", lambda: 2), fork.get("later", lambda: 3)) == (1, 3)
    assert cache.get("later", lambda: 4) == 4


def test_arrays_are_counted_once_however_deep(shop):
    array = np.zeros(10**6, np.uint8)
    assert 10**6 < bytes_in({"a": [(array, array)]}) < 1.01 * 10**6
    assert bytes_in([shop.sessions], {id(shop.sessions)}) < 100
