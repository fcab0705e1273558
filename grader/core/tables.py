"""Reading a CSV file or a workbook as people and spreadsheets save it, and writing CSV alike."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from grader.core.decoding import read_bytes, staff_file_encoding
from grader.core.errors import InputError
from grader.core.text import clip, listing, number, printable, spreadsheet_text

Quoting = Literal["minimal", "text", "all"]

_DELIMITERS = ",;\t|"
_ROWS_SEARCHED_FOR_A_HEADER = 50
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*[\r\n]', re.IGNORECASE)
_PLAIN_NUMBER = re.compile(r"-?\d+([.,]\d+)?")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Dialect:
    """How a file was saved. `quoting` is "text" where every cell but a number is quoted."""

    encoding: str = "utf-8"
    bom: bool = False
    delimiter: str = ","
    line_ending: str = "\r\n"
    quoting: Quoting = "minimal"

    def line(self, cells: Iterable[str]) -> str:
        return self.delimiter.join(map(self._quoted, cells)) + self.line_ending

    def encode(self, text: str) -> bytes:
        """Falls back to UTF-8 with a byte-order mark if the encoding lacks a character."""
        mark = "\ufeff" if self.bom else ""
        try:
            return (mark + text).encode(self.encoding, "surrogateescape")
        except UnicodeEncodeError:
            return text.encode("utf-8-sig", "replace")

    def _quoted(self, cell: str) -> str:
        is_text = bool(cell) and not _PLAIN_NUMBER.fullmatch(cell)
        by_style = self.quoting == "all" or (self.quoting == "text" and is_text)
        if by_style or any(special in cell for special in (self.delimiter, '"', "\r", "\n")):
            return '"' + cell.replace('"', '""') + '"'
        return cell


@dataclass(frozen=True)
class Row:
    """`cells` are as saved, and at least as many as the header's. `line` counts from 1.

    A byte that the encoding lacks is kept as a lone surrogate, so that it is written back."""

    line: int
    cells: tuple[str, ...]

    def text(self, column: int | None) -> str:
        """The cell without its padding. A column that the table lacks is empty."""
        return "" if column is None else _STRAY_BYTE.sub("\ufffd", self.cells[column].strip())


@dataclass(frozen=True)
class Table:
    """`rows` are those below the header, without the blank ones."""

    path: Path
    header: tuple[str, ...]
    rows: tuple[Row, ...]
    style: Dialect = Dialect()

    @property
    def decimal_mark(self) -> str:
        """The mark that the file probably uses, or "" where the delimiter does not tell."""
        return {",": ".", ";": ","}.get(self.style.delimiter, "")

    def column(self, *names: str) -> int | None:
        """The position of the first of `names` in the header, compared by `heading_key`."""
        keys = [heading_key(heading) for heading in self.header]
        for name in names:
            if keys.count(key := heading_key(name)) > 1:
                raise InputError(f"{self.path} has two `{name}` columns; delete or rename one")
            if key in keys:
                return keys.index(key)
        return None

    def problem(self, row: Row, cause: str) -> InputError:
        return InputError(f"{self.path}, line {row.line}: {cause}")


def csv_for_spreadsheets(rows: Iterable[Iterable[str]]) -> bytes:
    """Every cell stays text. Without a byte-order mark, Excel misreads names beyond ASCII."""
    style = Dialect(bom=True)
    lines = (style.line(spreadsheet_text(printable(cell)) for cell in row) for row in rows)
    return style.encode("".join(lines))


def heading_key(heading: str) -> str:
    """The same for `Student ID`, `student_id` and ` STUDENT-ID: `."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", heading).casefold()))


def has_heading(*names: str) -> Callable[[Sequence[str]], bool]:
    """An `is_header` for `read_table`: a row with any of these names."""
    keys = set(map(heading_key, names))
    return lambda cells: not keys.isdisjoint(map(heading_key, cells))


def parse_number(text: str, decimal_mark: str = "") -> float:
    """A number with a decimal point or comma. `decimal_mark` is the file's likely one, which
    settles 1,234 and 1.234. Raises ValueError, with a message for whoever typed it."""
    typed = clip(text.strip(), 40)
    text = unicodedata.normalize("NFKC", text).strip().lstrip("'").replace("\u2212", "-")
    text = re.sub(r"(?<=\d)[ '\u2019](?=\d{3}(?!\d))", "", text)
    if grouped := re.fullmatch(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?", text):
        if grouped[2] or grouped[3]:
            text = text.replace(grouped[1], "")
        elif grouped[1] != decimal_mark:
            whole, fraction = text.replace(grouped[1], ""), f"{text}0"
            raise ValueError(f"`{typed}` can be read in two ways; write {whole} or {fraction}")
    if not re.fullmatch(r"[+-]?(\d{1,30}([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,2})?", text):
        raise ValueError(f"`{typed}` is not a number; write one such as 87.5")
    return float(text.replace(",", "."))


def read_table(path: Path, is_header: Callable[[Sequence[str]], bool], wanted: str = "") -> Table:
    """The header is the first row that `is_header` accepts, given its cells without padding.
    `wanted` ends the message if there is none: "a column named `id`"."""
    return parse_table(read_bytes(path), path, is_header, wanted)


def parse_table(
    content: bytes, path: Path, is_header: Callable[[Sequence[str]], bool], wanted: str = ""
) -> Table:
    """As `read_table`, for a file that is in memory. `path` only names it."""
    if content.startswith(_OLD_EXCEL):
        raise InputError(
            f"{path} is an old workbook or has a password; save it as .xlsx or as “CSV UTF-8”"
        )
    if is_workbook(content):
        return _from_workbook(content, path, is_header, wanted)
    encoding = staff_file_encoding(content, path)
    if encoding in ("utf-16", "utf-32"):  # These would be written back in this machine's order.
        encoding += "-le" if content.startswith(b"\xff\xfe") else "-be"
    text = content.decode(encoding, "surrogateescape" if encoding == "cp1252" else "replace")
    has_mark = text.startswith("\ufeff")
    text = text.lstrip("\ufeff").rstrip("\x00\x1a")
    if "\x00" in text:
        raise InputError(f"{path} is not a text file; save it as “CSV UTF-8”")
    lines = list(io.StringIO(text, newline=""))
    delimiter, start = _find_header(lines, path, is_header, wanted)
    first, *others = _rows(lines, delimiter, start, path)
    blank = ("",) * len(first.cells)
    rows = [Row(row.line, row.cells + blank[len(row.cells) :]) for row in others]
    ending = lines[start][len(lines[start].rstrip("\r\n")) :] or "\r\n"
    quoting = _quoting(lines, [first, *others], delimiter)
    style = Dialect(encoding, has_mark, delimiter, ending, quoting)
    return Table(path, first.cells, tuple(rows), style)


def _from_workbook(
    content: bytes, path: Path, is_header: Callable[[Sequence[str]], bool], wanted: str
) -> Table:
    """Read the one sheet that has the header."""
    tables = {}
    for title, sheet in _read_sheets(content, path).items():
        rows = [Row(n, tuple(cells)) for n, cells in enumerate(sheet, 1) if "".join(cells).strip()]
        for position, row in enumerate(rows[:_ROWS_SEARCHED_FOR_A_HEADER]):
            if is_header([cell.strip() for cell in row.cells]):
                below = tuple(rows[position + 1 :])
                tables[title] = Table(path, row.cells, below, Dialect(bom=True))
                break
    if not tables:
        raise InputError(f"no sheet of {path} has a header row with {wanted or 'known headings'}")
    if len(tables) > 1:
        titles = listing([f"`{title}`" for title in tables])
        raise InputError(f"{path} has several sheets that fit, {titles}; hide all but one")
    return next(iter(tables.values()))


def _find_header(
    lines: Sequence[str], path: Path, is_header: Callable[[Sequence[str]], bool], wanted: str
) -> tuple[str, int]:
    """The delimiter that cuts the header into most cells, and the header's place in `lines`."""
    filled = [i for i, line in enumerate(lines) if line.strip()]
    with_wanted = f" with {wanted}" if wanted else ""
    if not filled:
        raise InputError(f"{path} is empty; it needs a header row{with_wanted}")
    delimiters, candidates = _DELIMITERS, filled[:_ROWS_SEARCHED_FOR_A_HEADER]
    if declared := _SEP_LINE.match(lines[0]):
        delimiters, candidates = declared[1], candidates[1:]
    found = []
    for delimiter in delimiters:
        for start in candidates:
            try:
                cells = next(csv.reader(lines[start : start + 20], delimiter=delimiter))
            except csv.Error:
                continue
            if is_header([_unpadded(cell).strip() for cell in cells]):
                found.append((len(cells), -start, delimiter))
                break
    if not found:
        raise InputError(
            f"{path} has no header row{with_wanted or ' that is known here'}; "
            f"it starts with `{clip(lines[filled[0]].strip(), 80)}`"
        )
    _, start, delimiter = max(found, key=lambda each: each[:2])
    return delimiter, -start


def _unpadded(cell: str) -> str:
    """A quoted cell that was typed after a space, as in `a, "b"`, without its quotes."""
    quoted = re.fullmatch(r' +"([^"]*)" *', cell)
    return quoted[1] if quoted else cell


def _rows(lines: Sequence[str], delimiter: str, start: int, path: Path) -> Iterator[Row]:
    # Skip spaces after a delimiter only if some quoted cell follows one. Otherwise they must stay:
    # Canvas indents `Points Possible`, and expects it back that way.
    mark = re.escape(delimiter)
    quoted_or_padded = rf'(?<![^{mark}\r\n])"[^"]*(?:""[^"]*)*"|({mark} +")'
    padded = any(re.findall(quoted_or_padded, "".join(lines[start:])))
    ran_out = False

    def source() -> Iterator[str]:
        nonlocal ran_out
        yield from islice(lines, start, None)
        ran_out = True

    reader = csv.reader(source(), delimiter=delimiter, skipinitialspace=padded)
    line = start + 1
    try:
        for cells in reader:
            if ran_out:
                raise csv.Error("a quotation mark is never closed")
            if any(cell.strip() for cell in cells):
                yield Row(line, tuple(cells))
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: {error}; check its quotation marks") from None


def _quoting(lines: Sequence[str], rows: Sequence[Row], delimiter: str) -> Quoting:
    """The first style that writes the top rows as they were saved."""
    choices: tuple[Quoting, ...] = ("minimal", "all", "text")
    for quoting in choices:
        style = Dialect(delimiter=delimiter, line_ending="", quoting=quoting)
        pairs = ((style.line(row.cells), lines[row.line - 1].rstrip("\r\n")) for row in rows[:20])
        if all(written.startswith(saved) for written, saved in pairs):
            return quoting
    return "minimal"


def refuse_overlong_rows(table: Table) -> None:
    """For tables where a stray delimiter would put a value under the wrong heading."""
    for row in table.rows:
        if extra := [cell.strip() for cell in row.cells[len(table.header) :] if cell.strip()]:
            raise table.problem(
                row,
                f"{listing([f'`{clip(cell, 30)}`' for cell in extra])} has no heading above it; "
                f"put quotation marks around any cell that holds {table.style.delimiter!r}",
            )


def is_workbook(content: bytes) -> bool:
    """An .xlsx file is a zip."""
    return content.startswith(b"PK\x03\x04")


def _read_sheets(content: bytes, path: Path) -> dict[str, list[list[str]]]:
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
                [_cell_text(cell, typed[cell.coordinate]) for cell in row]
                for row in sheet.iter_rows()
            ]
    return sheets


def _cell_text(cell: Any, typed: Any) -> str:
    """A workbook's cell as the text that its author typed."""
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
