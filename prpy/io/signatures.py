"""Telling by its first bytes that a file is no table, and what it is."""

import re

from prpy.core.errors import PrpyError

_IMAGES = "Give a table of measurements, or in Python open a folder of pictures with prdatafile"
_UNPACK = "Unpack it first"
_EXPORT = "Export its table as CSV"
_OR_EXPORT = " in Python, or export its table as CSV"
_KINDS = [
    (rb"\x89PNG", "a PNG picture", _IMAGES),
    (rb"\xff\xd8\xff", "a JPEG picture", _IMAGES),
    (rb"II[*+]\0|MM\0[*+]", "a TIFF picture", _IMAGES),
    (rb"GIF8[79]a", "a GIF picture", _IMAGES),
    (rb"BM.{4}\0{4}", "a BMP picture", _IMAGES),
    (rb"RIFF.{4}WEBP", "a WebP picture", _IMAGES),
    (rb"P[1-6]\s+(#[^\n]*\s+)*\d+ \d+\s", "a Netpbm picture", _IMAGES),
    (rb"\0{3}\x0cjP  |.{4}ftyp(hei[cx]|mif1|avif)|.{128}DICM", "a picture", "Give a table"),
    (rb"%PDF-", "a PDF document", "Copy its table into a spreadsheet, and save that as CSV"),
    (rb"MATLAB \d\.\d MAT-file", "a MAT file", f"Read it with loadmat{_OR_EXPORT}"),
    (rb"(?i)(\s|%[^\n]*\n)*+@relation\s", "an ARFF file", f"Read it with prarff{_OR_EXPORT}"),
    (rb"\x93NUMPY", "a NumPy array", f"Read it with numpy.load and prdataset{_OR_EXPORT}"),
    (rb"PAR1\x15", "a Parquet file", f"Read it with pandas.read_parquet and prdataset{_OR_EXPORT}"),
    (rb"\x89HDF", "an HDF5 file", _EXPORT),
    (rb"FCS\d\.\d {4}", "an FCS file of a flow cytometer", _EXPORT),
    (rb"SQLite format 3\0", "an SQLite database", _EXPORT),
    (rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|\x28\xb5\x2f\xfd", "compressed", _UNPACK),
]
START_SIZE = 2**15  # bytes: an ARFF file may start with a long comment
FOLDER = "is a folder, not a table. Give the name of a file, or open pictures with prdatafile."


def refuse_other_kinds(start: bytes) -> None:
    """Refuse a file that starts like one of a well-known format other than a table."""
    for pattern, kind, remedy in _KINDS:
        if re.match(pattern, start, re.DOTALL):
            raise PrpyError(f"the file is {kind}, not a CSV file or a workbook. {remedy}.")
