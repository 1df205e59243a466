"""The sheets of a workbook as CSV, so that they are read as any other text file is."""

from navcore.core.errors import InputError
from navcore.ingest.io.limits import check_workbook


def sheets_as_csv(content: bytes, file_name: str) -> dict[str, bytes]:
    """The visible sheets that are not empty, by title."""
    import fastexcel

    unusable = InputError(
        f"{file_name} is not an xlsx workbook that can be read. Save the table as xlsx or CSV."
    )
    if b"xl/workbook.xml" not in content:
        raise unusable
    check_workbook(content, file_name)
    try:
        book = fastexcel.read_excel(content)
        sheets = (
            book.load_sheet(title, header_row=None, dtypes="string") for title in book.sheet_names
        )
        texts = {
            sheet.name: sheet.to_polars().write_csv(include_header=False).encode("utf-8-sig")
            for sheet in sheets
            if sheet.visible == "visible" and sheet.width
        }
    except fastexcel.FastExcelError as error:
        raise unusable from error
    return texts or {"": b""}
