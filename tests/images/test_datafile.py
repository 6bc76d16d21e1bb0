"""Folders of images: what is read, when, and what comes out."""

import pickle
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from threadpoolctl import threadpool_limits

from prpy import *
from prpy.images import datafile, lazy_loading
from prpy.images.files import read_image
from tests.images.helpers import COLOUR, GREY, write

PIPELINE = im_box(0, 1) * im_resize([6, 6], "bilinear")


@pytest.fixture(scope="module")
def bars(tmp_path_factory):
    """A folder of flat and upright bars of many sizes, and its images in order."""
    folder, rng, images = tmp_path_factory.mktemp("bars"), np.random.default_rng(0), []
    for name in ("flat", "upright"):
        for number in range(20):
            bar = rng.integers(50, 256, (rng.integers(2, 5), rng.integers(9, 14)), np.uint8)
            image = np.pad(bar if name == "flat" else bar.T, rng.integers(0, 4, (2, 2)))
            write(folder / name / f"{number:02}.png", image)
            images.append(image / 256)
    return folder, images


def test_the_queue_gives_what_each_image_gives_alone(bars, monkeypatch):
    folder, images = bars
    monkeypatch.setattr(lazy_loading, "_BATCH_FILES", 7)
    monkeypatch.setattr(lazy_loading, "_BATCH_PIXELS", 700)
    for threads in (1, 2):
        with threadpool_limits(threads):
            a = prdataset(prdatafile(folder) * PIPELINE)
        assert isdataset(a)
        assert_allclose(data2im(a), [image * PIPELINE for image in images], atol=1e-15)
    assert a.labels.tolist() == ["flat"] * 20 + ["upright"] * 20
    assert getident(a, "file")[21] == "upright/01.png"


def test_nothing_is_read_until_numbers_are_needed(bars):
    opened = []
    a = prdatafile(bars[0], lambda path: opened.append(path) or read_image(path))
    b, _ = gendat((1 - a > 0.5) * PIPELINE * normm * filtm(np.sqrt), [3, 4], rng=0)
    b = vertcat(selclass(b, "upright")[:2, :], seldat(b, 1))
    b = setprior(setname(b, "some"), 0)
    assert repr(b) == (
        "some: datafile of 5 images and 6 queued steps with 2 classes {'flat': 3, 'upright': 2}"
    )
    assert (len(b), list(classsizes(a)), isobjim(b), isdataset(b)) == (5, [20, 20], True, False)
    assert isdatafile(b)
    assert not opened
    assert prdataset(b).shape == (5, 36)
    assert len(set(opened)) == 5


def test_a_datafile_serves_where_a_dataset_does(bars, tmp_path):
    file = prdatafile(bars[0]) * PIPELINE
    a = prdataset(file)
    for use in (
        lambda x: x[[31, 2, 2], :],
        lambda x: x[3:30:4, [1, 5]],
        lambda x: x[x.nlab == 2] * 2 - 1,
        lambda x: x * (x * (pcam(3) * ldc)) * classc,
        lambda x: x * featsel([4, 2]) * sigm,
        lambda x: x * stacked([im_gauss, im_invert]),
        lambda x: horzcat(x, x + x),
        lambda x: vertcat(x, x * im_gauss, a),
        lambda x: setfeatsize(x, [4, 9]) * im_unif,
        lambda x: setlabels(x, np.arange(40) % 3),
        lambda x: distm(x, x[:3]),
        lambda x: np.sqrt(x),
        lambda x: pickle.loads(pickle.dumps(x)),
    ):
        lazy, eager = prdataset(use(file)), use(a)
        assert repr(lazy) == repr(eager)
        assert_allclose(+lazy, +eager, atol=1e-12)
    assert prcrossval(file, nmc, 4, rng=0) == prcrossval(a, nmc, 4, rng=0)
    save(tmp_path / "a.prpy", file)
    assert_array_equal(+load(tmp_path / "a.prpy"), +a)


def test_a_chain_with_image_steps_is_trained_and_tested_on_raw_files(bars):
    train, test = gendat(prdatafile(bars[0]), 0.5, rng=1)
    w = train * (PIPELINE * pcam(3) * nmc)
    assert test * w * testc == 0
    assert (bars[1][0][None] * PIPELINE).shape == (1, 6, 6)
    assert_array_equal(test * w * labeld, test.labels)
    assert prcrossval(prdatafile(bars[0]), PIPELINE * nmc, 2, rng=0) == 0


@pytest.mark.parametrize("u", [knnc(2), parzenc, pcam(2)], ids=repr)
def test_a_trained_mapping_takes_a_part_at_a_time(bars, monkeypatch, u):
    file = prdatafile(bars[0]) * PIPELINE
    a = prdataset(file)
    w = setlabels(a, np.arange(40) % 3) * u
    monkeypatch.setattr(datafile, "_BLOCK_SIZE", 36 * 7)
    assert_allclose(+(file * w), +(a * w), atol=1e-12)
    assert_array_equal(file * w * labeld, a * w * labeld)
    assert_array_equal((file * w).labels, a.labels)


def test_memory_does_not_grow_with_the_images(tmp_path):
    for number in range(400):
        (tmp_path / f"{number}.dat").touch()
    a = prdatafile(tmp_path, lambda path: np.ones((2, 2) if "/0." in path else (300, 300)))
    tracemalloc.start()
    with threadpool_limits(1):
        prdataset(a * im_resize([4, 4]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 400 * 300 * 300 * 8 / 6


@pytest.mark.parametrize("size", [(11,), (7, 5), (7, 5, 3)])
def test_large_images_are_copied_in_strips_and_read_once(tmp_path, monkeypatch, size):
    monkeypatch.setattr(lazy_loading, "_LARGE_IMAGE", 1)
    monkeypatch.setattr(lazy_loading, "_STRIP_ROWS", 3)
    images, opened = np.random.default_rng(0).random((3, *size)), []
    for number, image in enumerate(images):
        np.save(tmp_path / f"{number}.npy", image)
    a = prdataset(prdatafile(tmp_path, lambda path: opened.append(path) or np.load(path)))
    assert_array_equal(+a, [image.ravel("F") for image in images])
    assert len(opened) == 3


def test_faults_name_their_files(tmp_path):
    for name, pixels in {"1.png": GREY, "2.png": GREY, "3.png": COLOUR, "4.png": GREY.T}.items():
        write(tmp_path / "x" / name, pixels)
    a = prdatafile(tmp_path)
    with pytest.raises(PrpyError, match=r"1.png gives size 2 x 3, .*3.png .*im_gray"):
        prdataset(a)
    with pytest.raises(PrpyError, match=r"4.png gives 3 x 2.*im_resize"):
        prdataset(a * im_gray)
    with pytest.raises(PrpyError, match=r"^im_unif: in .*4.png, a filter of 1 x 3 fits nowhere"):
        data2im(a * im_unif(3, 1, "valid"))
    with pytest.raises(IndexError) as caught:
        data2im(a * filtim(lambda image: image[0, 2]))
    assert "4.png" in caught.value.__notes__[0]
    broken = tmp_path / "x" / "2.png"
    for content in (broken.read_bytes()[:45], b"text", b""):
        broken.write_bytes(content)
        with pytest.raises(PrpyError, match=r"^prdataset: cannot read .*2.png"):
            prdataset(a * im_gray * im_resize)


def test_bad_folders_are_refused(tmp_path):
    for arguments, message in [
        ((tmp_path / "none",), "cannot list"),
        ((tmp_path,), "no images"),
        ((3,), "path of a folder"),
        ((tmp_path, "cell"), "no files of a cell datafile"),
        ((tmp_path, "cooked"), "'raw', 'cell'"),
        ((tmp_path, "raw", "wavread"), "must be a function"),
    ]:
        with pytest.raises(PrpyError, match=f"^prdatafile: .*{message}"):
            prdatafile(*arguments)


def test_the_working_folder_may_change(bars, tmp_path, monkeypatch):
    monkeypatch.chdir(bars[0].parent)
    a = prdatafile(bars[0].name)
    monkeypatch.chdir(tmp_path)
    assert_array_equal(data2im(a, [5, 30])[1], bars[1][30])
