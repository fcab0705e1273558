"""Reading an Excel workbook's cells as the text that its author typed."""

from __future__ import annotations

import io
import re
import warnings
from datetime import date, datetime
from pathlib import Path
from typing import Any

from grader.core.errors import InputError
from grader.core.text import number

Sheet = list[list[str]]


def is_workbook(content: bytes) -> bool:
    """An .xlsx file is a zip."""
    return content.startswith(b"PK\x03\x04")


def read_sheets(content: bytes, path: Path) -> dict[str, Sheet]:
    """The rows of each visible sheet, by its title. A row's place is its number in Excel."""
    import openpyxl

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # These are about styles and other features not read.
            values = openpyxl.load_workbook(io.BytesIO(content), data_only=True)
            formulas = openpyxl.load_workbook(io.BytesIO(content))
    except Exception:  # Damage surfaces as any of a dozen types.
        raise InputError(
            f"{path} is damaged, or is not an Excel workbook; save it as .xlsx or as “CSV UTF-8”"
        ) from None
    sheets = {}
    for sheet in values.worksheets:
        if sheet.sheet_state == "visible":
            typed = formulas[sheet.title]
            sheets[sheet.title] = [
                [_text(cell, typed[cell.coordinate]) for cell in row] for row in sheet.iter_rows()
            ]
    return sheets


def _text(cell: Any, typed: Any) -> str:
    value = cell.value
    # Quoted and escaped parts of a format are only decoration.
    number_format = re.sub(r'"[^"]*"|\\.|\[[^\]]*\]', "", cell.number_format or "").lower()
    if value is None:
        # A formula that was never calculated is shown as it is, and never taken for a blank.
        is_uncalculated = typed.data_type == "f" and cell.data_type == "n"
        return str(typed.value) if is_uncalculated else ""
    if isinstance(value, datetime):
        is_midnight = value.time() == datetime.min.time()
        if is_midnight and "h" not in number_format:
            return value.date().isoformat()
        return value.isoformat(" ", "seconds")
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if "%" in number_format:
        return f"{number(100 * value)}%"
    if re.fullmatch("00+", number_format) and value == int(value):
        return str(int(value)).zfill(len(number_format))
    return number(value)
