"""Datasets, mappings and datafiles in scripts, where no value recorded from Octave serves."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.io import savemat

import prpy
from prpy import matlab as ml
from prpy.matlab.prtools.objects.edited_values import current
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError

INDEX = st.integers(1, 3)
STEP = st.tuples(st.integers(0, 30), INDEX, INDEX | st.just(":"), st.booleans())


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(STEP, max_size=12))
def test_each_version_of_a_dataset_keeps_its_numbers(steps):
    sets, copies, handed_out = [prpy.prdataset(np.zeros((3, 3)))], [np.zeros((3, 3))], []
    for value, (back, i, j, reads) in enumerate(steps, 1):
        source = -1 if back > 10 else back % len(sets)
        expected = copies[source].copy()
        expected[i - 1, slice(None) if j == ":" else j - 1] = value
        sets.append(ml.assign(sets[source], [i, j], value))
        copies.append(expected)
        handed_out.append((sets[-1].data if reads else +sets[-1][:, :], expected))
    for got, expected in [*handed_out, *zip((a.data for a in sets), copies, strict=True)]:
        np.testing.assert_array_equal(got, expected)


def test_a_loop_of_assignments_writes_into_one_matrix(tmp_path):
    a = ml.assign(prpy.iris(), [1, 1], 0.0)
    matrix = current(a.values)
    for i in range(1, 20):
        a = ml.assign(a, [i, 2], ml.index(a, i, 3))
    assert current(a.values) is matrix
    prpy.save(tmp_path / "a.prpy", a)
    np.testing.assert_array_equal(prpy.load(tmp_path / "a.prpy").data[:19, 1], matrix[:19, 2])


def test_new_rows_are_unlabelled_and_fields_take_any_case():
    a = ml.assign(prpy.prdataset([[1.0, 2]], [7]), [3, ":"], [5, 6])
    assert (+a).tolist() == [[1, 2], [0, 0], [5, 6]]
    assert ml.field(a, "Nlab").tolist() == [[1], [0], [0]]
    assert ml.assign(a, "LABELS", [[4], [4], [2]]).nlab.tolist() == [2, 2, 1]


def test_reading_the_data_gives_no_way_to_change_the_dataset():
    a = prpy.prdataset([[1.0, 2], [3, 4]])
    b = ml.assign(a, "data", [1, 1], 9)
    ml.assign(ml.field(a, "data"), [2, 2], 9)
    assert (+a).tolist() == [[1, 2], [3, 4]]
    assert (+b).tolist() == [[9, 2], [3, 4]]


def test_the_weights_of_a_mapping_can_be_set_and_selected():
    w = ml.assign(prpy.affine([[1, 2], [3, 4]]), "data", "rot", [1, 1], 10)
    assert (+(np.eye(2) * w)).tolist() == [[10, 2], [3, 4]]
    assert (+(np.ones((1, 1)) * ml.index(w, 2, ":"))).tolist() == [[3, 4]]


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (lambda a: ml.field(a, "colour"), MatlabError, "no field 'colour'"),
        (lambda a: ml.index(a, ":", "mass"), MatlabError, "no feature called 'mass'"),
        (lambda a: ml.assign(a, [1, ":"], [1, 2]), MatlabError, "cannot assign 1 x 2"),
        (lambda a: ml.assign(a, [1, ":"], prpy.remclass(a[0])), MatlabError, "same classes"),
        (lambda a: ml.delete_at(a, [1, 1]), MatlabError, "whole objects"),
        (lambda a: ml.repmat(a, 2, 1), MatlabError, "Repeat the numbers"),
        (lambda a: ml.field(a, "version"), UnsupportedError, "does not keep"),
        (lambda a: ml.uplus(prpy.treec(a)), UnsupportedError, "does not keep"),
    ],
)
def test_what_cannot_be_done_says_why(action, error, message):
    with pytest.raises(error, match=message):
        action(prpy.iris())


def test_a_script_works_through_a_cell_datafile(tmp_path):
    (folder := tmp_path / "digits").mkdir()
    for label in (1, 2):
        cells = np.empty((3, 1), object)
        cells[:, 0] = [
            np.pad(np.full((n, label), float(n)), [(1, 4 - n), (1, 0)]) for n in (1, 2, 3)
        ]
        savemat(folder / f"lab{label}.mat", {"a": cells})
    (tmp_path / "cropped.m").write_text("function y = cropped(x, k)\ny = k * x(any(x, 2), :);\n")
    (tmp_path / "main.m").write_text(
        f"a = datafile('{folder}', 'cell'); b = filtim(a, 'cropped', {{2}}) + 1;\n"
        "kind = class(b); fifth = data2im(b(5)); all_images = data2im(b);\n"
        "sums = prdataset(a * filtm([], @(x) sum(x(:)))); n = length(a(2:end, :));\n"
        "areas = im_features(a, a, {'Area'}); loaded = isdataset(areas);\n"
    )
    final = ml.run(tmp_path / "main.m")
    assert (final["kind"], final["n"], final["loaded"]) == ("prdatafile", 5, True)
    assert final["fifth"].tolist() == [[1, 5, 5]] * 2
    assert [image.shape[0] for image in final["all_images"].flat] == [1, 2, 3] * 2
    assert (+final["sums"]).ravel().tolist() == [1, 4, 9, 2, 8, 18]
    assert (+final["areas"]).ravel().tolist() == [1, 2, 3, 2, 4, 6]


def test_a_loader_without_an_output_shows_its_help(tmp_path, capsys):
    loader = "%DIGITS Loads them\n\nfunction a = digits\nif nargout == 0, help(mfilename); end\n"
    (tmp_path / "digits.m").write_text(loader)
    (tmp_path / "main.m").write_text("digits\n")
    ml.run(tmp_path / "main.m")
    assert capsys.readouterr().out == "DIGITS Loads them\n"
