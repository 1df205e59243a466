"""Reading a report as its script does."""

import base64
import gzip
import json
import re
from html import escape


def packed_parts(html):
    packed = re.search('<script id="parts" type="application/gzip">(.*?)</script>', html)[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))


def all_of(html):
    """The page and everything that it can show, without the script and the packed data."""
    texts = [re.sub(r"(?s)<script.*?</script>", "", html)]
    for segment in packed_parts(html):
        texts.append(segment.get("body", ""))
        views = [*segment.get("maps", ()), *segment.get("flows", ())]
        texts += [view["picture"] + escape(view["sentence"]) for view in views]
    return "\n".join(texts)
