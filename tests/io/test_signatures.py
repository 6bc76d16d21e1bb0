"""What is no table is called by its kind."""

import gzip
import io

import numpy as np
import pytest
import scipy.io
from PIL import Image

from prpy import *
from tests.io.tables import read


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "GIF", "BMP", "WebP", "PPM", "PDF"])
def test_pictures(kind):
    Image.new("RGB", (8, 8)).save(file := io.BytesIO(), kind)
    message = "PDF document" if kind == "PDF" else "picture.*prdatafile"
    with pytest.raises(PrpyError, match=f"^read_table: .*{message}"):
        read_table(file)


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda file: scipy.io.savemat(file, {"x": 1}), "MAT file.*loadmat"),
        (lambda file: np.save(file, [1]), "numpy.load"),
        (lambda file: file.write(b"% a, b\n\n@RELATION r\n"), "ARFF file.*prarff"),
        (lambda file: file.write(gzip.compress(b"x\n1\n")), "compressed"),
    ],
)
def test_other_formats(write, message):
    write(file := io.BytesIO())
    with pytest.raises(PrpyError, match=message):
        read_table(file)


def test_a_folder(tmp_path):
    with pytest.raises(PrpyError, match=r"is a folder.*prdatafile"):
        read_table(tmp_path)


@pytest.mark.parametrize("names", ["BMI,II", "P1 P2", "%,PAR1", "MATLAB,GIF8"])
def test_tables_that_start_alike(names):
    assert read(f"{names}\n1{',' if ',' in names else ' '}2\n").data.tolist() == [[1, 2]]
