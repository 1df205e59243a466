"""`python -m navcore.samples` writes sample_data/ again."""

import gzip

from navcore.samples import SHOP, STUDY, TABLE_1
from navcore.samples.shop_log import shop_log
from navcore.samples.study import study_table

TABLE_1_TEXT = """\
# Table 1 of Karampatziakis, Paliouras, Pierrakos and Stamatopoulos,
# "Navigation Pattern Discovery Using Grammatical Inference", ICGI 2004.
A1 A2 A3 A4
A1 A5 A3 A4 A1
A5 A2 A4 A6
A5 A2 A3
A5 A2 A3 A6
A4 A1 A5 A3
"""

if __name__ == "__main__":
    SHOP.path.write_bytes(gzip.compress(shop_log().text.encode(), mtime=0))
    STUDY.path.write_text(study_table(), "utf-8", newline="\n")
    TABLE_1.path.write_text(TABLE_1_TEXT, "utf-8", newline="\n")
