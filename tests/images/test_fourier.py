import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal

from prpy import *
from tests.images.helpers import GREY, SIDES, noise, write

DIGITS = mnist8()[:20]


@given(SIDES, SIDES)
def test_the_transform_is_the_sum_that_defines_it(height, width):
    x = noise(height, width)
    left, right = (np.exp(-2j * np.pi * np.outer(range(n), range(n)) / n) for n in x.shape)
    assert_allclose(im_fft(x), left @ x @ right, atol=1e-11)
    assert_allclose(im_fft(x, "fftshift", "ifftshift", "ifft2", "real"), x, atol=1e-12)
    assert_allclose(x * filtim("fft2") * filtim("abs"), np.abs(left @ x @ right), atol=1e-11)


def test_complex_datasets_keep_their_labels_and_parts(tmp_path):
    f, exact = DIGITS * im_fft, np.fft.fft2(data2im(DIGITS))
    save(tmp_path / "f.prpy", f)
    for b, expected in [
        (abs(f), abs(exact)),
        (1 + 2 * f, 1 + 2 * exact),
        (DIGITS - f, data2im(DIGITS) - exact),
        (np.multiply(DIGITS, f), data2im(DIGITS) * exact),
        (f * filtim("angle"), np.angle(data2im(f))),
        (f * mapm(np.conj), exact.conj()),
        (DIGITS * im_fft(np.flipud, "imag"), exact[:, ::-1].imag),
        (load(tmp_path / "f.prpy"), exact),
    ]:
        assert_allclose(data2im(b), expected, atol=1e-12)
        assert_array_equal(b.labels, DIGITS.labels)


def test_a_mat_file_is_not_written_without_the_imaginary_parts(tmp_path):
    with pytest.raises(PrpyError, match="complex"):
        savemat(tmp_path / "f.mat", {"f": DIGITS * im_fft})


def test_a_datafile_queues_complex_steps(tmp_path):
    write(tmp_path / "a" / "1.png", GREY)
    f, exact = prdatafile(tmp_path) * im_fft, np.fft.fft2(GREY / 256)
    assert_allclose(data2im(prdataset(f))[0], exact, atol=1e-12)
    assert_allclose(data2im(prdataset(abs(f / 2)))[0], abs(exact) / 2, atol=1e-12)


@pytest.mark.parametrize(
    "use",
    [ldc, pcam, distm, im_gauss, histm, im_hist, labeld, show, scatterd, ploto, filtim("max")],
)
def test_nothing_drops_the_imaginary_parts(use):
    with pytest.raises(PrpyError, match="complex"):
        use(DIGITS * im_fft)
