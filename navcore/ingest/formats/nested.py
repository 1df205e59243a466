"""Typed, nested and regrouped data as a flat table of text, with one event a row."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

import polars as pl

from navcore.ingest.formats.cells import SAMPLE_ROWS
from navcore.ingest.formats.json_objects import FieldTest, decode_objects, parsed, shape_of
from navcore.ingest.formats.presets import comparable
from navcore.ingest.io.lines import Lines

# Columns whose cells may be JSON text.
_JSON_COLUMN = re.compile(r"(?i)((event|user)_)?properties|event_params|context|device|geo")
_PATH_LIST = re.compile(r"(?i).*(path|pages|sequence|journey|steps|screens|events|clicks|urls)")
_PAGE_MEMBER = re.compile(r"(?i)(page_?)?(url|path)|page|screen|event(_?name)?|activity")
_VALUE_NAMES = ("stringvalue", "intvalue", "floatvalue", "doublevalue")
_IS_FILLED = pl.any_horizontal(pl.all().is_not_null())
# As in "url (actionDetails 0)", "actionDetails_0_url" and "hits.0.page".
_GROUP_COLUMNS = (
    re.compile(r"(?P<member>.+) \((?P<group>\w+) (?P<number>\d+)\)"),
    re.compile(r"(?P<group>[A-Za-z]+)[._/\[](?P<number>\d+)\]?[._/](?P<member>.+)"),
)


def holds_json(column_name: str) -> bool:
    return _JSON_COLUMN.fullmatch(column_name) is not None


def lists_events(keys: Iterable[str], members: Iterable[str]) -> bool:
    """Whether a record with these keys has its pages in a list of objects with these members."""
    return any(map(_PAGE_MEMBER.fullmatch, members)) and not any(map(_PAGE_MEMBER.fullmatch, keys))


def flatten(frame: pl.DataFrame, is_wanted: FieldTest) -> pl.DataFrame:
    """Members of objects become columns with dotted names. Blank cells become null.

    Of what must be decoded or looked up, only the wanted fields are.
    """
    columns = dict(pair for one in _exploded(frame) for pair in _flat(one, one.name, is_wanted))
    return pl.DataFrame(columns) if columns else pl.DataFrame(height=len(frame))


def _exploded(frame: pl.DataFrame) -> pl.DataFrame:
    for name, dtype in frame.schema.items():
        if isinstance(dtype, pl.List) and isinstance(dtype.inner, pl.Struct):
            members = [member.name for member in dtype.inner.fields]
            if lists_events(frame.columns, members):
                frame = frame.drop(set(members).intersection(frame.columns) - {name})
                return frame.filter(frame[name].list.len() > 0).explode(name).unnest(name)
    return frame


def _flat(column: pl.Series, name: str, is_wanted: FieldTest) -> Iterator[tuple[str, pl.Series]]:
    if column.dtype == pl.String and holds_json(name):
        column = _decoded_cells(column, name, is_wanted)
    dtype = column.dtype
    if isinstance(dtype, pl.Struct):
        for member in column.struct.unnest():
            yield from _flat(member, f"{name}.{member.name}", is_wanted)
    elif isinstance(dtype, pl.List) and isinstance(dtype.inner, pl.Struct):
        yield from _keyed_values(column, name, is_wanted)
    elif isinstance(dtype, pl.List):
        if not dtype.inner.is_nested():
            items = column.cast(pl.List(pl.String)).list
            yield name, items.join("\t") + "\t" if _PATH_LIST.fullmatch(name) else items.first()
    elif isinstance(dtype, pl.Map):
        yield from _flat(column.map.entries(), name, is_wanted)
    elif isinstance(dtype, pl.Datetime):
        yield name, column
    elif isinstance(dtype, pl.Duration):
        yield name, (column.dt.total_microseconds() / 1e6).cast(pl.String)
    elif dtype == pl.Binary:
        yield name, column.bin.encode("hex")
    elif dtype.is_float():  # so that an id is the same whether or not it was taken for a fraction
        yield name, column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    elif not dtype.is_nested():
        texts = column.cast(pl.String).str.strip_chars(" \r\n\xa0")
        yield name, texts.replace("", None) if texts.str.len_bytes().min() == 0 else texts


def _decoded_cells(column: pl.Series, name: str, is_wanted: FieldTest) -> pl.Series:
    if not column.drop_nulls().head(20).str.contains(r"^\s*[{\[]").any():
        return column
    texts = column.str.replace_all(r"\s*[\r\n]\s*", " ").fill_null("null")
    # BigQuery's console wraps the cell in an object with the column's name. Do the same for all.
    texts = texts.zip_with(texts.str.contains(rf'^\{{\s*"{name}"'), f'{{"{name}":' + texts + "}")
    shape = shape_of(map(parsed, texts.gather_every(len(texts) // SAMPLE_ROWS + 1)))
    objects = decode_objects(
        Lines(b"").rewritten(texts), shape, lambda field: field == name or is_wanted(field)
    )
    return objects.get_column(name, default=column.clear(len(column)))


def _keyed_values(
    column: pl.Series, name: str, is_wanted: FieldTest
) -> Iterator[tuple[str, pl.Series]]:
    """From lists of objects with a key and a value, in which GA4 keeps the page and the session."""
    pairs = column.rename("pair").to_frame().with_row_index("of row").explode("pair").unnest("pair")
    pairs = pairs.rename(str.lower)
    if not {"key", "value"} <= {*pairs.columns} or isinstance(pairs.schema["value"], pl.List):
        return
    value = (
        pl.col("value").struct.unnest() if pairs.schema["value"].is_nested() else pl.col("value")
    )
    pairs = pairs.select(
        "of row", pl.col("key").cast(pl.String), value=pl.coalesce(value.cast(str))
    )
    yield from _pivoted(pairs, len(column), name, is_wanted)


def _pivoted(
    pairs: pl.DataFrame, height: int, name: str, is_wanted: FieldTest
) -> Iterator[tuple[str, pl.Series]]:
    for key in sorted(pairs["key"].drop_nulls().unique()):
        if is_wanted(f"{name}.{key}"):
            found = pairs.filter(pl.col("key") == key)
            empty = pl.repeat(None, height, dtype=pl.String, eager=True)
            yield f"{name}.{key}", empty.scatter(found["of row"], found["value"])


def one_event_a_row(cells: pl.DataFrame, is_wanted: FieldTest) -> pl.DataFrame:
    """CSV cannot nest, so exports spread a list over columns, or over rows."""
    return _parameters_gathered(_groups_stacked(cells), is_wanted)


def _groups_stacked(cells: pl.DataFrame) -> pl.DataFrame:
    groups: dict[str, dict[int, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for name in cells.columns:
        if found := next(filter(None, (one.fullmatch(name) for one in _GROUP_COLUMNS)), None):
            groups[found["group"]][int(found["number"])][name] = found["member"]
    grouped = {name for group in groups.values() for item in group.values() for name in item}
    own = [name for name in cells.columns if name not in grouped]
    for group in groups.values():
        members = {member for item in group.values() for member in item.values()}
        if lists_events(own, members):
            shared = cells[[name for name in own if name not in members]].with_row_index("of row")
            items = (cells[list(item)].rename(item) for _, item in sorted(group.items()))
            pieces = (
                shared.hstack(item).filter(item.select(_IS_FILLED).to_series()) for item in items
            )
            stacked = pl.concat(pieces, how="diagonal")
            return stacked.sort("of row", maintain_order=True).drop("of row")
    return cells


def _parameters_gathered(cells: pl.DataFrame, is_wanted: FieldTest) -> pl.DataFrame:
    keys = [name for name in cells.columns if comparable(name) in ("key", "eventparamskey")]
    values = [name for name in cells.columns if comparable(name).endswith(_VALUE_NAMES)]
    if not keys or not values or cells.width == len(values) + 1:
        return cells
    events = cells[[name for name in cells.columns if name not in (keys[0], *values)]]
    # The event's own cells are repeated in each of its rows, or left empty after the first.
    same = events.select(pl.when(_IS_FILLED).then(events.hash_rows()).forward_fill().rle_id())
    rows = pl.DataFrame({"key": cells[keys[0]], "same": same.to_series()})
    rows = rows.with_columns(repeat=pl.int_range(pl.len()).over("same", "key"))
    is_first = rows.select(pl.struct("same", "repeat").is_first_distinct()).to_series()
    pairs = rows.with_columns(index=is_first.cum_sum() - 1).select(
        "key",
        pl.col("index").first().over("same", "repeat").alias("of row"),
        value=cells[values].select(pl.coalesce(pl.all().cast(pl.String))).to_series(),
    )
    found = _pivoted(pairs, int(is_first.sum()), "event_params", is_wanted)
    return events.filter(is_first).with_columns(**dict(found))
