"""What calamine does not tell about an xlsx sheet: its size beforehand, formulas and formats."""

import io
import posixpath
import re
import warnings
import zipfile
from collections import defaultdict
from typing import IO, Any, NamedTuple
from xml.etree import ElementTree

UNCALCULATED = "\1formula"  # in place of the value; XML cannot hold the first character
_FORMULA_WITHOUT_VALUE = re.compile(rb"(?:f>|<f [^>]*/>)\s*(?:<v ?/>|<v></v>)?\s*</c>")
_RECALCULATE = re.compile(rb'fullCalcOnLoad="(?:1|true)"')
_LEADING_ZEROS = re.compile(rb'formatCode="00+"')


def unpacked(archive: zipfile.ZipFile) -> IO[bytes]:
    """A copy without compression, of no more than the stated sizes.

    calamine would refuse the headers that some programs write, which Excel and zipfile accept.
    """
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as target:
        for name in dict.fromkeys(archive.namelist()):
            target.writestr(name, archive.read(name))
    return copy


def _parts(archive: zipfile.ZipFile, name: str) -> dict[str, str]:
    """The names of the parts that a part refers to, by their id and by their type."""
    folder, file = posixpath.split(name)
    links = ElementTree.fromstring(archive.read(posixpath.join(folder, "_rels", f"{file}.rels")))
    return {
        key: posixpath.normpath(posixpath.join("/", folder, link.attrib["Target"]))[1:]
        for link in links
        for key in (link.attrib["Id"], posixpath.basename(link.attrib["Type"]))
    }


class SheetXml(NamedTuple):
    """The parts of the archive that concern one sheet."""

    sheet: bytes = b""
    workbook: bytes = b""
    styles: bytes = b""


def sheet_xml(file: IO[bytes], name: str) -> SheetXml:
    """Those of the sheet with this name."""
    with zipfile.ZipFile(file) as archive:
        main = _parts(archive, "")["officeDocument"]
        workbook, parts = archive.read(main), _parts(archive, main)
        sheets = ElementTree.fromstring(workbook).iterfind(".//{*}sheet")
        attributes = next(sheet.attrib for sheet in sheets if sheet.get("name") == name)
        key = next(value for attribute, value in attributes.items() if attribute.endswith("}id"))
        has_styles = parts.get("styles") in archive.namelist()
        styles = archive.read(parts["styles"]) if has_styles else b""
        return SheetXml(archive.read(parts[key]), workbook, styles)


def extent(xml: bytes) -> tuple[int, int]:
    """The numbers of rows and columns up to the last values. The stated dimension may be wrong."""
    starts = ((row, row.rfind(b' r="', 0, row.rfind(b"c>") + 1)) for row in xml.split(b"row>"))
    last_cells = b"".join(row[start : start + 20] for row, start in starts if start >= 0)
    cells = re.findall(rb' r="([A-Z]+)(\d+)', last_cells)
    columns = (
        sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))
        for letters in {letters for letters, _ in cells}
    )
    return max((int(row) for _, row in cells), default=0), max(columns, default=0)


def amend(rows: list[list[Any]], file: IO[bytes], name: str, xml: SheetXml) -> None:
    """Mark the formulas that were never calculated, and write 7 in the format 000 as 007.

    A program that cannot calculate stores no value, or 0 with a request to recalculate.
    """
    is_stale = bool(_RECALCULATE.search(xml.workbook))
    has_formulas = b"f>" in xml.sheet
    is_doubtful = has_formulas and (is_stale or _FORMULA_WITHOUT_VALUE.search(xml.sheet))
    if not is_doubtful and not _LEADING_ZEROS.search(xml.styles):
        return  # the usual case, which saves a reading that is ten times as slow

    import openpyxl

    formulas = defaultdict(list)  # the rows, by column
    with warnings.catch_warnings(action="ignore"):  # about styles, or deprecations
        sheet = openpyxl.load_workbook(file, read_only=True, keep_links=False)[name]
        sheet.reset_dimensions()
        for cell in (cell for row in sheet.iter_rows() for cell in row if cell.value is not None):
            i, j = cell.row - 1, cell.column - 1
            if cell.data_type == "f":
                formulas[j].append(i)
            elif type(cell.value) is int and re.fullmatch("00+", cell.number_format):
                rows[i][j] = str(cell.value).zfill(len(cell.number_format))
    for j, indices in formulas.items():
        rows.extend([] for _ in range(len(rows), indices[-1] + 1))
        for i in indices:
            rows[i].extend([None] * (j + 1 - len(rows[i])))
        are_zeros = is_stale and not any(rows[i][j] for i in indices)
        for i in indices:
            if are_zeros or rows[i][j] is None:
                rows[i][j] = UNCALCULATED
