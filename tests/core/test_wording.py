import random

from navcore.core.wording import distinct_labels, shortened, text_width


def test_a_long_url_keeps_its_name_before_its_folders():
    assert shortened("/2015/03/19/apache-spark-quick-guide", 28) == "…/apache-spark-quick-guide"
    assert shortened("/2015/03/19/apache-spark-quick-guide", 20) == "…/apache-spa…k-guide"
    assert shortened("/catalogue/outdoors/tents/reviews", 20) == "/catal…tents/reviews"


def test_shortened_text_fits_and_keeps_its_end():
    rng = random.Random(1)
    for _ in range(2000):
        text, limit = "".join(rng.choices("abcdefgh/ ", k=rng.randrange(60))), rng.randrange(6, 40)
        short = shortened(text, limit)
        assert len(short) <= limit
        assert short == text if len(text) <= limit else short[-1] == text[-1]


def test_labels_keep_the_part_in_which_they_differ():
    names = [f"/shuttle/missions/sts-{number}/images/images.html" for number in (70, 71)]
    assert list(distinct_labels(names, 24).values()) == [
        "…/sts-70/image…ages.html",
        "…/sts-71/image…ages.html",
    ]


def test_any_names_get_distinct_labels_that_fit():
    rng = random.Random(2)
    for _ in range(300):
        parts = ["".join(rng.choices("ab製品 /", k=rng.randrange(1, 25))) for _ in range(3)]
        names = {"".join(rng.choices(parts, k=rng.randrange(1, 4))) for _ in range(8)}
        labels = distinct_labels(names, limit := rng.randrange(14, 40))
        assert len({*labels.values()}) == len(names)
        assert all(len(label.encode("shift_jis")) <= limit + 3 for label in labels.values())
        assert max(map(text_width, labels.values())) <= limit
