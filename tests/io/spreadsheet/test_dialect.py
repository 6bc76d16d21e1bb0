"""Separators and quotes."""

import io

import pytest

from prpy.io.spreadsheet.csv import CsvFile
from tests.io.tables import frame_of, read


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Probe;Wert\na;1,5\nb;2,25\n", ["b", "2,25"]),
        ("Probe\tWert\na\t1,5\nb\t2,25\n", ["b", "2,25"]),
        ("a;1,5\nb;2,25\n", ["b", "2,25"]),
        ("Wert;Probe\n1,5;a\n2,25;b\n", ["2,25", "b"]),
        ("Batch 1, day 2\nProbe;Wert, mg\na;1,5\nb;2,25\n", ["b", "2,25"]),
        ("well,x\nA;1,5\nB;2,7\n", ["B;2", "7"]),
        ("x,tags\n1.5,a;b\n2.5,c;d\n", ["2.5", "c;d"]),
        ("x,kind\n1,'a, b'\n2,'it\\'s, or not'\n", ["2", "it's, or not"]),
        ("1,'a, b'\n2,'c, d'\n", ["2", "c, d"]),
        ("'1.5','it''s'\n'2.5','it''s'\n", ["2.5", "it's"]),
        ("name,x,y\n't Hart,1,James'\n", ["'t Hart", "1", "James'"]),
        ("q;a;picture\n1;2;\"' #\n#.\n##\n.#\n# '\"\n", ["1", "2", "' #\n#.\n##\n.#\n# '"]),
        ("x,y,end\n1,2,5'\n3,4,3'\n", ["3", "4", "3'"]),
        ('"x" "a" "b"\n"1" 2.5 "u" "v"\n"2" 3.5 "u, w" "v"\n', ["2", "3.5", "u, w", "v"]),
        ('"x" "a"\n2,5 "u"\n3,5 "v"\n', ["3,5", "v"]),
        ("1 2 'a b'\n3 4 'c d'\n", ["3", "4", "c d"]),
        ("x\ty\tc\nc\tc\tu v\n\t\tclass\n1.5\t?\tu\n", ["1.5", "?", "u"]),
        ("# x,y\n1.0e+00,2.0e+00\n", ["1.0e+00", "2.0e+00"]),
        ("# a, b; c\n# d, e\n1 2\n", ["1", "2"]),
        ("39, State-gov, 77516\n50, ?, 83311\n", ["50", "?", "83311"]),
        ("1.5\t2\t3\n1.5\t2\t3\n2\t\t4\t5\n", ["2", "4", "5"]),
        ("1.5\t2\t3\n1.5\t2\t3\n2\t\t4\n", ["2", "", "4"]),
        ('18.0   8  1\t"ford a"\n15.0   8  2\t"ford t"\n', ["15.0", "8", "2", "ford t"]),
        ("tube 1\t2.5\ntube 2\t3.5\n", ["tube 2", "3.5"]),
    ],
)
def test_how_the_last_row_is_split(text, last):
    assert CsvFile(io.BytesIO(text.encode()), None, 0).head[-1] == last


@pytest.mark.parametrize("late", ["'a, b'", "'a b'", "'?'"])
def test_single_quotes_may_first_occur_late(late):
    a = read("x,kind\n" + "1.5,plain\n" * 6000 + f"2.5,{late}\n" + "1.5,plain\n" * 600, "kind")
    assert a.labels[6000] == late[1:-1]


def test_a_long_file_in_single_quotes():
    a = read("x,kind\n" + "'1.5','a, b'\n2.5,'?'\n3.5,?\n4.5,'it''s'\n" * 2000, "kind")
    assert a.labels.tolist() == ["a, b", "?", "", "it's"] * 2000
    assert a.data[:, 0].tolist() == [1.5, 2.5, 3.5, 4.5] * 2000


@pytest.mark.parametrize("n", [1, 3000])
@pytest.mark.parametrize("end", [".", ".|3733"])
def test_the_full_stop_that_ends_a_row_of_c45(n, end):
    a = read(f"39, 1.5, >50K{end}\n50, 0.2, >50K{end}\n41, 7, ?{end}\n" * n, -1)
    assert a.labels[-3:].tolist() == [">50K", ">50K", ""]


def test_other_full_stops_stay():
    assert frame_of("x,kind\n1,Poa sp.\n2,Poa sp.\n")["kind"].tolist() == ["Poa sp."] * 2
    assert read("1,5,Poa sp.\n2,3,Poa sp.\n3,9,Poa annua\n", -1).labels[0] == "Poa sp."
