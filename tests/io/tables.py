"""One small table, and the many ways in which people write it."""

import datetime
import io

import numpy as np
import openpyxl

from prpy import *
from prpy.io.frames import read_frame

ROWS = [
    ["id", "mass", "count", "day", "dish", "kind"],
    ["007", 1.5, 1200, "2024-03-15", "left", "null"],
    ["008", -2.25, 35, "2024-03-02", "Zürich", "ill"],
    ["010", 1234.5, 7, "2024-04-01", "left", "None"],
    ["011", 0.125, "", "2024-04-21", "right", ""],
]
CLEAN = "".join(",".join(map(str, row)) + "\n" for row in ROWS)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def read(text, *args, **options):
    return read_table(io.BytesIO(text.encode()), *args, **options)


def frame_of(content, **options):
    return read_frame(io.BytesIO(content.encode()), **options)


def check(a):
    assert a.featlab.tolist() == ["mass", "count"]
    np.testing.assert_array_equal(+a, [[1.5, 1200], [-2.25, 35], [1234.5, 7], [0.125, np.nan]])
    assert a.ident.tolist() == ["007", "008", "010", "011"]
    assert {name: one.labels.tolist() for name, one in a.labellings.items()} == {
        "default": ["null", "ill", "None", ""],
        "day": ["2024-03-15", "2024-03-02", "2024-04-01", "2024-04-21"],
        "dish": ["left", "Zürich", "left", "right"],
    }


def with_dates(pattern):
    text = CLEAN
    for row in ROWS[1:]:
        text = text.replace(row[3], datetime.date.fromisoformat(row[3]).strftime(pattern))
    return text


SPELLINGS = {
    "clean": CLEAN,
    "semicolons": EUROPEAN,
    "semicolons and points": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "byte-order mark": "\ufeff" + CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "spaces": CLEAN.replace(",", " , ").replace("\n", "\xa0\n"),
    "quotes": '"' + CLEAN.replace(",", '","').replace("\n", '"\n"')[:-1],
    "title": "Cells, batch 2\nMeasured:,2024,,,,\n\n" + CLEAN,
    "excel's hint": "sep=;\n" + EUROPEAN,
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,,,,\n \n"),
    "empty columns": "," + CLEAN.replace(",", ",,").replace("\n", ",\n,"),
    "short row": CLEAN.replace("right,", "right"),
    "comment": CLEAN.replace("010", "# second day\n010"),
    "note below": CLEAN + "\nExported on Monday\n",
    "note right below": CLEAN + "Source: the lab\n",
    "row of NA": CLEAN + ",NA,NA\n",
    "letter case": CLEAN.replace("kind", "KIND"),
    "index without a name": CLEAN.removeprefix("id"),
    "missing word": CLEAN.replace("0.125,", "0.125,N/A"),
    "thousands": CLEAN.replace("1234.5", '"1,234.5"').replace("1200", '"1,200"'),
    "european thousands": EUROPEAN.replace("1234,5", "1 234,5").replace("1200", "1.200"),
    "signs": CLEAN.replace("-2.25", "\u22122.25").replace("0.125", "12.5%").replace(",35", ",$35"),
    "month first": with_dates("%m/%d/%Y"),
    "day first": with_dates("%d/%m/%y"),
    "dotted dates": with_dates("%d.%m.%Y"),
    "month names": with_dates('"%b %d, %Y"'),
    "midnight": with_dates("%Y-%m-%dT00:00:00"),
}


def saved(book):
    book.save(file := io.BytesIO())
    return file


def book_of(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book
