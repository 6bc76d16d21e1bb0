"""What calamine does not tell about an xlsx sheet: its size beforehand, formulas and formats."""

import io
import posixpath
import re
import shutil
import warnings
import zipfile
from collections import defaultdict
from typing import IO, Any
from xml.etree import ElementTree

import numpy as np

MAX_ROWS = 2**20  # of the format
UNCALCULATED = "\1formula"  # in place of the value; XML cannot hold the first character
_FORMULA_WITHOUT_VALUE = re.compile(rb"(?:f>|<f [^>]*/>)\s*(?:<v ?/>|<v></v>)?\s*</c>")
_SHARED_STRING = re.compile(rb"""t=["']s["'][^<>]*>\s*<(?:\w+:)?v>\s*(\d{1,15})""")
_FORMULA_WITH_ZERO = re.compile(rb"(?:f>|/>)\s*<v>0(?:\.0)?</v>")
_RECALCULATE = re.compile(rb'fullCalcOnLoad="(?:1|true)"')
_LEADING_ZEROS = re.compile(rb'formatCode="00+"')


def unpacked(archive: zipfile.ZipFile) -> IO[bytes]:
    """A copy without compression, of no more than the stated sizes.

    calamine would refuse the headers that some programs write, which Excel and zipfile accept.
    """
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as target:
        for name in dict.fromkeys(archive.namelist()):
            # In pieces, since zipfile unpacks all that is asked for before it checks the size.
            with archive.open(name) as source, target.open(name, "w") as part:
                shutil.copyfileobj(source, part)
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


class Package:
    """The parts of an ``unpacked`` workbook."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file, self._archive = file, zipfile.ZipFile(file)
        main = _parts(self._archive, "")["officeDocument"]
        self._parts, self.workbook = _parts(self._archive, main), self._archive.read(main)
        for name in self._archive.namelist():  # calamine goes by the name
            if name.lower().endswith("/sharedstrings.xml"):
                self._parts["sharedStrings"] = name
        self._ids = {
            sheet.get("name"): value
            for sheet in ElementTree.fromstring(self.workbook).iterfind(".//{*}sheet")
            for attribute, value in sheet.items()
            if attribute.endswith("}id")
        }
        self._last_sheet: dict[str, bytes] = {}
        strings = re.finditer(rb"<(?:\w+:)?si\b|\Z", self.part("sharedStrings"))
        self._string_sizes = np.diff(np.fromiter((match.start() for match in strings), int))

    def part(self, key: str) -> bytes:
        """The one with this id or type, or nothing."""
        try:
            return self._archive.read(self._parts[key])
        except KeyError:
            return b""

    def sheet(self, name: str) -> bytes:
        """The XML of the sheet with this name."""
        if name not in self._last_sheet:
            self._last_sheet = {name: self.part(self._ids[name])}
        return self._last_sheet[name]

    def has_more_text(self, xml: bytes, limit: int) -> bool:
        """Whether a sheet's shared strings exceed it, since calamine copies them for each cell."""
        sizes = self._string_sizes
        if int(sizes.max(initial=0)) * (len(xml) // 20) <= limit:
            return False
        indices = [int(match[1]) for match in _SHARED_STRING.finditer(xml)]
        return bool(sizes.take(np.array(indices, int), mode="clip").sum() > limit)


def extent(xml: bytes) -> tuple[int, int]:
    """The numbers of rows and columns up to the last values. The stated dimension may be wrong."""
    if xml.count(b"row>") > 2 * MAX_ROWS:
        raise ValueError("more rows than a sheet can have")
    starts = ((row, row.rfind(b' r="', 0, row.rfind(b"c>") + 1)) for row in xml.split(b"row>"))
    last_cells = b"".join(row[start : start + 20] for row, start in starts if start >= 0)
    cells = re.findall(rb' r="([A-Z]+)(\d+)', last_cells)
    columns = (
        sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))
        for letters in {letters for letters, _ in cells}
    )
    return max((int(row) for _, row in cells), default=0), max(columns, default=0)


def amend(rows: list[list[Any]], package: Package, name: str) -> None:
    """Mark the formulas that were never calculated, and write 7 in the format 000 as 007.

    A program that cannot calculate stores no value, or 0 with a request to recalculate.
    """
    is_stale, xml = bool(_RECALCULATE.search(package.workbook)), package.sheet(name)
    is_doubtful = b"f>" in xml and (
        _FORMULA_WITHOUT_VALUE.search(xml) or (is_stale and _FORMULA_WITH_ZERO.search(xml))
    )
    if not is_doubtful and not _LEADING_ZEROS.search(package.part("styles")):
        return  # the usual case, which saves a reading that is ten times as slow

    import openpyxl

    formulas = defaultdict(list)  # the rows, by column
    with warnings.catch_warnings(action="ignore"):  # about styles, or deprecations
        sheet = openpyxl.load_workbook(package.file, read_only=True, keep_links=False)[name]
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
