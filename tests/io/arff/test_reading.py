"""prarff: what the attributes become, the forms of files that Weka reads, and faulty files."""

import gzip
import io
import subprocess
import sys

import numpy as np
import pytest

from prpy import *
from prpy.io.arff import header, reading

NAN = np.nan
ARFF = """% A comment
@RELATION 'Some fruit'
@attribute 'mass in g' REAL
@attribute Class {'red apple', NA, "é,"} % another
@attribute pips integer
@attribute farm string

@DATA
150.5, 'red apple', 5, 007
?,NA,0,'O\\'Neil'
{0 20, 3 x}
7,"é,",1,?
"""


def read(attributes, *rows, **options):
    lines = ["@relation r", *(f"@attribute {one}" for one in attributes.split("; ")), "@data"]
    return prarff(io.BytesIO("\n".join([*lines, *rows]).encode()), **options)


def group(a, name):
    return changelablist(a, name).labels.tolist()


def domains(a):
    return [None if one is None else one.tolist() for one in getfeatdom(a)]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_arff(end, pack):
    file = io.BytesIO(pack(ARFF.replace("\n", end).encode("utf-8-sig")))
    a = prarff(file)
    assert (a.name, a.featlab.tolist()) == ("Some fruit", ["mass in g", "pips"])
    np.testing.assert_array_equal(+a, [[150.5, 5], [NAN, 0], [20, 0], [7, 1]])
    assert a.labels.tolist() == ["red apple", "NA", "red apple", "é,"]
    assert group(a, "farm") == ["007", "O'Neil", "x", ""]
    assert not file.closed


def test_nominal_attributes_are_features_in_the_order_of_the_file():
    a = read("doors {2,4,6,more}; x real; size {low,mid,high}; c {a,b}", "more,.5,low,a", "2,1,?,b")
    assert a.featlab.tolist() == ["doors", "x", "size"]
    np.testing.assert_array_equal(+a, [[4, 0.5, 1], [1, 1, NAN]])
    assert domains(a) == [["2", "4", "6", "more"], None, ["low", "mid", "high"]]
    assert feat2lab(a, 0).labels.tolist() == ["more", "2"]


def test_categories_that_are_numbers_go_by_value_but_a_sparse_row_omits_the_first():
    a = read("n {10,2,-1}; k {u,v}; c {a,b}", "-1,v,b", "{1 v}", "{}", "{0 2, 2 ?}")
    assert domains(a)[0] == ["-1", "2", "10"]
    assert a.data.tolist() == [[1, 2], [3, 2], [3, 1], [2, 1]]
    assert a.labels.tolist() == ["b", "a", "a", ""]


def test_the_header_alone_decides_the_features():
    attributes = "k {u,v,w}; x real; site_id {p,q}; y real; c {a,b}"
    rows = ["u,1,p,5,a", "v,2,p,6,b", "w,?,q,7,a"]
    train, test = read(attributes, *rows), read(attributes, rows[2])
    np.testing.assert_array_equal(+test, +train[2])
    assert (test.featlab.tolist(), domains(test)) == (train.featlab.tolist(), domains(train))


def test_what_is_no_feature_is_named():
    attributes = "note string; ID numeric; day date 'yyyy-MM-dd HH:mm'; x real; c {a,b}"
    a = read(attributes, "hi,17,'2024-02-01 10:30',1,a, {2.5}", "{1 4, 3 2, 4 b}")
    assert repr(a).endswith("; groups 'note', 'ID', 'day', 'instance weight'")
    assert (a.ident.tolist(), a.data.tolist()) == ([17, 4], [[1], [2]])
    assert group(a, "day") == ["2024-02-01 10:30", ""]
    assert group(a, "instance weight") == [2.5, 1]


@pytest.mark.parametrize(("prefix", "features"), [("gene", ["x"]), ("", ["first", "x"])])
def test_row_names_do_not_give_the_classes_away(prefix, features):
    names = [f"{prefix}{n}" for n in range(60)]
    rows = [f"{name},0,{'ab'[n // 30]}" for n, name in enumerate(names)]
    a = read(f"first {{{','.join(names)}}}; x real; c {{a,b}}", *rows)
    assert a.featlab.tolist() == features
    assert a.ident.tolist() == (names if prefix else list(range(60)))


def test_the_classes():
    assert read("class {a,b}; k {u,v}", "b,u").labels.tolist() == ["b"]
    assert read("class {a,b}; k {u,v}", "b,u", label="K").data.tolist() == [[2]]
    assert read("x real; class integer", "1,7").labels.tolist() == [7]
    assert repr(read("k {u,v}; x real", "v,7")) == "r: 1 x 2 dataset, unlabelled"
    assert repr(read("x real; c {a,b}", "1,?")) == "r: 1 x 1 dataset, unlabelled"


def test_files_without_objects_or_features():
    assert read("x real; k {u,v}; s string; c {a,b}", "% none").shape == (0, 2)
    a = read("text string; c {a,b}", "'one, two',a", "three,b", "three,b")
    assert repr(a) == "r: 3 x 0 dataset with 2 classes {'a': 1, 'b': 2}; group 'text'"
    assert cat2real(a, "text").data.tolist() == [[0], [1], [1]]


@pytest.mark.parametrize(
    "row",
    [
        "1,2,O'Neil",
        "1,,2,O'Neil",
        ",1,2,O'Neil,,",
        "1, ,2 O'Neil % a, b",
        "1\t2\tO'Neil",
        '1,2,"O\'Neil"',
        "'1',\"2\",'O\\47Neil'",
        "+1.f,.2E1,O'Neil\n\x1a",
        "{2 O'Neil,0 1,1 2}",
    ],
)
def test_spellings_of_a_row(row):
    a = read("x real [0, 9]; y REAL[0,9]; class string", row)
    assert (a.data.tolist(), a.labels.tolist()) == ([[1, 2]], ["O'Neil"])


def test_a_quoted_question_mark_is_a_category():
    a = read("k {'?', '%{x}', 'a\\tb'}; x real", "'?',1", "?,'?'", "'%{x}',1", "'a\\tb',1")
    np.testing.assert_array_equal(+a, [[1, 1], [NAN, NAN], [2, 1], [3, 1]])
    assert domains(a)[0] == ["?", "%{x}", "a\tb"]


def test_a_header_with_few_spaces_and_a_row_on_its_last_line():
    a = prarff(io.BytesIO(b"@relation'r s'\n@attribute'x'real\n@attribute c{a}\n@data 1,a\n2,a"))
    assert (a.name, a.featlab.tolist(), a.data.tolist()) == ("r s", ["x"], [[1], [2]])


def test_encodings():
    comments = "% M\xfcller\n@attribute x real\n@data\n1 % \xe9\n".encode("cp1252")
    assert prarff(io.BytesIO(comments)).data.tolist() == [[1]]
    for encoding, line in ("cp1252", 4), ("utf-16", 1):
        file = io.BytesIO(ARFF.encode(encoding))
        with pytest.raises(PrpyError, match=f"line {line}: .*encoding='{encoding}'"):
            prarff(file)
        assert "é," in prarff(file, encoding=encoding).lablist
    with pytest.raises(PrpyError, match="no encoding 'ansii'"):
        prarff(file, encoding="ansii")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("150.5", "much", "line 9, attribute 'mass in g': 'much' is not a number"),
        ("150.5", "1_0", "line 9, attribute 'mass in g': '1_0' is not a number"),
        ("150.5", "150,5", "line 9 has 5 values for 4 attributes.*decimals with a point"),
        ("?,NA", "?,pear", "line 10, attribute 'Class': 'pear' is not declared.*'red apple'"),
        ("?,NA,", "?,,", "line 10 has 3 values for 4 attributes. Write \\?"),
        ("007", "'007", "line 9, attribute 'farm': the quote .* is not closed"),
        ("007", "}", "line 9, attribute 'farm': there is a brace"),
        ("007", "007 {much}", "line 9: the weight 'much' is no number"),
        ("3 x", "4 x", "line 11: there is no attribute 4"),
        ("3 x", "y x", "line 11: there is no attribute y"),
        ("3 x", "0 1", "line 11: attribute 0 has two values"),
        ("3 x}", "3 x", "line 11: a sparse row"),
        ("integer", "relational", "line 5: 'pips' is relational"),
        ("pips", "many pips", "line 5: the type of 'many'.*quotes"),
        ("pips integer", "pips", "line 5: an @attribute needs a name and a type"),
        ("pips", "farm", "line 6: two attributes are called 'farm'"),
        ('"é,"}', "", "line 4: the values of 'Class' do not end"),
        ("% A comment", "x,y", "line 1: 'x,y' is not @relation.*read_table"),
        (ARFF, "", "the file has no @data"),
        (ARFF, "@data\n1", "line 1: there is no @attribute"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_arff(old, new, message):
    with pytest.raises(PrpyError, match=f"^prarff: {message}"):
        prarff(io.BytesIO(ARFF.replace(old, new).encode()))


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"\x89PNG\r\n\x1a\n\0", "not text"), (gzip.compress(ARFF.encode())[:-20], "damaged")],
    ids=["picture", "cut short"],
)
def test_other_files(content, message):
    with pytest.raises(PrpyError, match=message):
        prarff(io.BytesIO(content))


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [
        (reading, "MAX_BYTES", "unpacks to more"),
        (header, "MAX_LINE", "a line has more"),
        (header, "MAX_ATTRIBUTES", "more than 3 attributes"),
    ],
)
def test_limits(monkeypatch, module, limit, message):
    monkeypatch.setattr(module, limit, 3)
    with pytest.raises(PrpyError, match=message):
        prarff(io.BytesIO(gzip.compress(ARFF.encode())))


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a cap on memory")
def test_a_small_sparse_file_of_a_huge_table_is_refused_before_memory_is_taken():
    script = """
import io, resource, prpy
resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))
head = "".join(f"@attribute x{n} real\\n" for n in range(20_000)) + "@data\\n"
for count in 60_000, 50_000:
    try:
        prpy.prarff(io.BytesIO((head + "{}\\n" * count).encode()))
    except prpy.PrpyError as error:
        print(error)
"""
    lines = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert "more than 1,073,741,824 values" in lines[0] and "would take 7.5 GiB" in lines[1]


def test_the_dataset_survives_saving(tmp_path):
    a = read("id string; k {u,v,w}; x real; c {a,b}", "p,w,1,a,{2}", "q,?,2,b")
    save(tmp_path / "a.prpy", a)
    b = load(tmp_path / "a.prpy")
    assert (repr(b), domains(b), b.ident.tolist()) == (repr(a), domains(a), ["p", "q"])
