import random

from navcore.core.wording import shortened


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
