"""Headers as programs and people write them."""

import io

import numpy as np
import pytest

from prpy import *
from tests.io.tables import book_of, frame_of, read, saved

BODY = "s1,1.5,20,ill\ns2,2.5,10,well\ns3,0.5,40,ill\ns4,3.25,35,well\n"
NAMES = "name,mass,size,kind\n"
VALUES = [[1.5, 20], [2.5, 10], [0.5, 40], [3.25, 35]]
HEADERS = {
    "units": NAMES + ",mg,µm²,\n",
    "equal units": NAMES + ",mm,mm,\n",
    "units in brackets": NAMES + "[-],[stone],(furlong),[-]\n",
    "named units": NAMES + "Unit,stone,furlong,\n",
    "compound units": NAMES + "-,mmol/L,m s-1,-\n",
    "units in words": NAMES + ",picograms,sq. microns,\n",
    "words below the measurements": NAMES + ",wet weight,length,\n",
    "trackmate": NAMES + "Name,Mass,Size,Class\nName,Mass,Size,Cl.\n,(g),,\n",
    "metadata with equal signs": "study=liver,by=Ann,room=cold,run=last\n" + NAMES,
    "a rule": NAMES + "----,,,\n",
    "one unit": NAMES + ",,%,\n",
    "units after a gap": NAMES + "\n,g,cm,\n",
    "metadata with colons": "Operator:,Ann,Machine:,second\n" + NAMES,
    "metadata with a number": "Plate,7,Operator,Ann\n" + NAMES,
    "metadata with a date": "Exported,2024-03-01,by,Ann\n" + NAMES,
    "metadata apart": "Study,liver,Operator,Ann\n\n" + NAMES,
    "much metadata": "Plate,7,Operator,Ann\nRun,2,Machine,second\nTitle\n" + NAMES + ",g,cm,\n",
    "comments": "# made by me, today, here, once\n# " + NAMES,
    "savetxt": "# " + NAMES,
    "orange": NAMES + "string,c,continuous,ill well\nmeta,,,class\n",
    "orange without flags": NAMES + "s,c,c,d\n\n",
    "title over some columns": ",Measured,,\n" + NAMES,
    "names in two rows": "name,,,kind\n,mass,size,\n",
}


@pytest.mark.parametrize("label", ["kind", -1])
@pytest.mark.parametrize("name", HEADERS)
def test_the_header_is_found(name, label):
    text = HEADERS[name] + BODY
    rows = [[cell or None for cell in line.split(",")] for line in text.splitlines()]
    for a in read(text, label), read_table(saved(book_of(rows)), label):
        assert (a.featlab.tolist(), a.data.tolist()) == (["mass", "size"], VALUES)
        assert a.labels.tolist() == ["ill", "well", "ill", "well"]
        assert a.ident.tolist() == ["s1", "s2", "s3", "s4"]


@pytest.mark.parametrize("upper", ["Image,Nuclei,Cells,Image", "Image,Nuclei,Cells,"])
@pytest.mark.parametrize("label", ["Drug", -1])
def test_two_rows_of_names_are_joined(upper, label):
    a = read(f"{upper}\nFile,Area,Area,Drug\n{BODY}", label)
    assert (a.featlab.tolist(), a.data.tolist()) == (["Nuclei: Area", "Cells: Area"], VALUES)
    assert a.lablist.tolist() == ["ill", "well"]


@pytest.mark.parametrize("label", ["Image: Drug", "Image_Drug", "drug"])
def test_a_joined_name_may_be_given_in_part(label):
    a = read("Image,Cells,Cells,Image\nFile,Mass,Size,Drug\n" + BODY, label)
    assert a.featlab.tolist() == ["Cells: Mass", "Cells: Size"]
    assert a.lablist.tolist() == ["ill", "well"]


def test_pandas_names_the_index_in_a_row_of_its_own():
    a = read(",x,x\n,mean,std\nkind,,\na,1.5,2\nb,2.5,1\n")
    assert (a.featlab.tolist(), a.ident.tolist()) == (["x: mean", "x: std"], ["a", "b"])


def test_the_columns_of_a_plate_are_numbered():
    a = read(",1,2,3\nA,0.1,0.5,0.2\nB,0.3,0.2,0.9\n")
    assert (a.featlab.tolist(), a.ident.tolist()) == (["1", "2", "3"], ["A", "B"])


def test_merged_names_and_three_rows():
    data = "1,2,3,4\n5,6,7,8\n"
    names = ["nose: x", "nose: y", "tail: x", "tail: y"]
    assert read("nose,,tail,\nx,y,x,y\n" + data).featlab.tolist() == names
    assert read("net,net,net,net\nnose,nose,tail,tail\nx,y,x,y\n" + data).featlab.tolist() == names


@pytest.mark.parametrize(
    "head",
    ["Study,liver,Operator,Ann\n" + NAMES, NAMES + "of the sample,wet weight,length,diagnosis\n"],
)
def test_two_rows_that_may_each_be_the_header(head):
    with pytest.raises(PrpyError, match="row 1 or row 2 may be the header"):
        read(head + BODY)
    a = read(head + BODY, header=head.splitlines(True).index(NAMES) + 1)
    assert (a.featlab.tolist(), a.data.tolist()) == (["mass", "size"], VALUES)


@pytest.mark.parametrize("row", ["s0,n.d.,n.d.,ill", "s0,<1,<1,", "s0,bad,bad,", "s0,m,1,ill"])
def test_a_first_object_with_words_is_not_taken_for_a_header(row):
    with pytest.raises(PrpyError, match=r"row 2, column 'mass': .* is not a number"):
        read(f"{NAMES}{row}\n{BODY}")


@pytest.mark.parametrize("sep", [" ", "\t", ",", ";"])
@pytest.mark.parametrize("options", [{}, {"label": "kind"}, {"header": 1}])
@pytest.mark.parametrize("prefix", ["s", ""])
def test_r_writes_no_name_above_the_row_names(sep, options, prefix):
    a = read(("mass,size,kind\n" + BODY.replace("s", prefix)).replace(",", sep), **options)
    assert (a.featlab.tolist(), a.data.tolist()) == (["mass", "size"], VALUES)
    assert list(map(str, a.ident)) == [f"{prefix}{i}" for i in range(1, 5)]


@pytest.mark.parametrize("text", ["n,x\na,1,5\nb,2,25\n", "id,x,y\n" + BODY])
def test_other_short_headers_are_refused(text):
    with pytest.raises(PrpyError, match=r"has \d values, but row 1 has \d names"):
        read(text, sep=",")


@pytest.mark.parametrize(
    ("header", "delimiter", "names"),
    [
        ("x,y", ",", ["x", "y"]),
        ("x,y", " ", ["x", "y"]),
        ("x, y", " ", ["x", "y"]),
        ("x\ty", "\t", ["x", "y"]),
        ("made on a Monday\nx y", " ", ["x", "y"]),
        ("made on a Monday", " ", ["column 1", "column 2"]),
    ],
)
def test_numpy_savetxt(header, delimiter, names):
    np.savetxt(file := io.BytesIO(), VALUES, header=header, delimiter=delimiter)
    a = read_table(file)
    assert (a.featlab.tolist(), a.data.tolist()) == (names, VALUES)


def test_a_hash_may_mean_number():
    assert read("# of cells,y\n1,2\n").featlab.tolist() == ["# of cells", "y"]
    assert read("#,y\n1,2\n").featlab.tolist() == ["#", "y"]


def test_tables_without_a_header():
    assert read(BODY, -1).data.tolist() == VALUES
    assert read("|a note\n" + BODY, -1).data.tolist() == VALUES
    assert len(frame_of("a,x,p,yes\nb,x,q,no\na,y,p,yes\n")) == 3
    with pytest.raises(PrpyError, match="may be the header or the first object"):
        read("name,2019,2023,kind\n" + BODY)


def test_the_first_rows_of_a_table_without_a_header_may_have_gaps():
    assert len(read("s0,2.1,,ill\n" + BODY, -1)) == 5
    text = "north,a,\nsouth,a,\n" + "north,a,1.5\nsouth,b,2\nnorth,b,7\n"
    with pytest.raises(PrpyError, match="header=0"):
        read(text)
    assert len(read(text, header=0)) == 5


def test_orange_declares_the_classes_and_what_is_no_feature():
    a = read("x\tdish\tgrade\nc\td\td\n\tmeta\tclass\n1.5\t1\t2\n2.5\t1\t3\n")
    assert (a.featlab.tolist(), a.labels.tolist()) == (["x"], [2, 3])
    assert changelablist(a, "dish").labels.tolist() == [1, 1]
