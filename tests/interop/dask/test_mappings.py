"""A Dask array gives, block by block, what the whole gives in memory, or a clear refusal."""

import pickle

import cloudpickle
import dask
import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal, assert_equal
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC

from prpy import *
from prpy.core.errors import UsageError
from prpy.interop.dask import kmeans
from prpy.testing import assert_same
from tests.conftest import three_classes
from tests.contract.test_laws import cases
from tests.naive import scatter

A, T = three_classes(), three_classes(seed=1)
W, X, LABELS = ldc(A), +T, getlab(T)
CHUNKS = (1, 0, 24, 35), (3, 1)  # a lone object, an empty block, and cut columns
D = da.from_array(X, CHUNKS)


@pytest.fixture(autouse=True)
def in_this_thread():
    with dask.config.set(scheduler="synchronous"):
        yield


def unreadable(x):
    def read(block):
        raise AssertionError("a block was read")

    return x.map_blocks(read, meta=x._meta)


def computed(result):
    return [computed(one) for one in result] if isinstance(result, list) else result.compute()


def in_blocks(a, rows):
    labels = a.labels if len(a.lablist) else None
    fields = {"featlab": a.featlab.tolist(), "featsize": a.featsize, "labtype": a.labtype}
    return prdataset(da.from_array(+a, (rows, -1)), labels, **fields)


TAKE_BLOCKS = (
    "averagec bayesc classc costm datasetm distm distmaha featsel filtm invsigm labeld logdens "
    "maxc meanc medianc minc misval normm prodc setfeatsize setname sigm votec wvotec "
    "corrdistm cosdistm dd_normc eudistm lpdistm perc psdistm sqeucldistm"
)


@pytest.mark.parametrize("case", list(cases()))
def test_blocks_equal_the_whole_or_are_refused(case):
    a, w = case.data, case.step
    if not isdataset(a):
        a = A if ismapping(a) else prdataset(np.asarray(a, float))
    b = in_blocks(a, len(a) * 2 // 3)
    if w.kind == "untrained":
        with pytest.raises(UsageError, match=r"training needs .* x\.compute\(\)"):
            b * w
        w = a * w
    try:
        found = b * w
        found = found.compute() if hasattr(found, "compute") else found
    except PrpyError as error:
        assert case.routine.kind != "untrained" or case.routine.traits.per_bag
        assert "compute()" in str(error)
        return
    if case.routine is testc:
        assert found == pytest.approx(a * w)
    elif case.routine is not clustk:
        known = case.routine.__name__ in TAKE_BLOCKS.split() or getattr(w, "per_object", False)
        assert known or case.routine.kind == "untrained"
        whole = a * w
        assert_same(np.asarray(found), np.asarray(whole))
        if isdataset(whole):
            assert_equal(found.featlab, whole.featlab)
            assert_equal(found.featsize, whole.featsize)
            assert_equal(found.labels, whole.labels)


USES = {
    "call": lambda x: W(x),
    "prmap": lambda x: prmap(x, [W, qdc(A)]),
    "names": lambda x: x * W * classc * labeld,
    "chain": lambda x: x * (W * labeld),
    "labeld(x, w)": lambda x: labeld(x, W),
    "fixed": lambda x: sigm(x) * normm(2),
    "distm": lambda x: distm(x, A[:5]),
    "columns": lambda x: x * W[:, 1:],
    "arithmetic": lambda x: x * (2 * W + qdc(A)),
    "stacked": lambda x: x * (A * (stacked([ldc * classc, knnc(2)]) * meanc)),
    "parallel": lambda x: x * (A * (parallel([ldc, qdc], [1, 3]) * prodc)),
    "list to a rule": lambda x: prdataset(x) * [W, qdc(A)] * maxc,
    "training only": lambda x: x * (oversample * W),
    "sklearn": lambda x: x * (A * from_sklearn(SVC())) * labeld,
    "regressor": lambda x: x * linearr(prdataset(+A, (+A)[:, 0] ** 2, labtype="targets")),
    "underflow": lambda x: prdataset(x * 1000 * qdc(A), LABELS) * labeld,
    "misval": lambda x: x * misval(0),
    "images": lambda x: prdataset(x, featsize=(2, 2)) * im_gauss(1),
    "names of features": lambda x: prdataset(x, featlab=list("zyxw")) * (A * (sigm * ldc)),
}


@pytest.mark.parametrize("name", USES)
def test_use_is_lazy_and_gives_the_same(name):
    USES[name](unreadable(D))
    assert_same(computed(USES[name](D)), USES[name](X))


def test_outputs_convert():
    d = prdataset(D, LABELS, name="Fruit") * W
    assert repr(d) == "Fruit: 60 x 3 Dask dataset in 4 blocks with 3 classes"
    assert isinstance(+d, da.Array) and (+d).chunks == (CHUNKS[0], (3,))
    assert (d * labeld).shape == (60,) and (d * labeld).dtype == LABELS.dtype
    assert_allclose(np.asarray(d.persist()), +(T * W))
    part = d.sample(7, rng=1)
    assert_same(part, (T * W)[part.ident])


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float32, bool])
def test_types_of_numbers(dtype):
    x = np.abs(3 * X).astype(dtype)
    for w in (W, normm(2), pcam(A, 2)):
        found, whole = +(da.from_array(x, 25) * w), +(x * w)
        assert found.dtype == whole.dtype == found.compute().dtype
        assert_allclose(found, whole, rtol=1e-4, atol=1e-6)


def test_rejections_fit_the_type_of_numbered_classes():
    w = ldc(prdataset(+A, A.nlab)) * classc
    for step in (w * labeld(0.8), rejectc(prdataset(+A, A.nlab), w, 0.2) * labeld):
        assert np.isnan(X * step).any()
        assert_array_equal((D * step).compute(), X * step, strict=True)


def test_ties_are_broken_alike_after_a_block_has_travelled():
    w = knnc(A, 4)
    d = D * w
    sent = d.blocks.map_blocks(lambda block: pickle.loads(pickle.dumps(block)), meta=d.blocks._meta)
    assert_array_equal((type(d)(sent, d.example) * labeld).compute(), X * w * labeld)
    assert_array_equal(d.compute() * labeld, X * w * labeld)


def test_unknown_chunk_sizes():
    keep, far = X[:, 0] > 1, D[:, 0] > 1
    assert_array_equal((D[far] * W * labeld).compute(), X[keep] * W * labeld)
    for labels in (LABELS[keep], da.from_array(LABELS, 7)[far]):
        assert prdataset(D[far], labels) * W * testc == T[keep] * W * testc
    assert clustnum(clustk(D[far], 3)) == 3
    assert (D[D[:, 0] > 99] * W).compute().shape == (0, 3)


def test_a_mapping_that_dislikes_the_made_up_object_is_tried_on_a_real_one():
    x = np.arange(12.0).reshape(6, 2) % 3 + 1
    w = x * from_sklearn(OneHotEncoder())
    assert_same((da.from_array(x, ((0, 4, 2), 2)) * w).compute(), x * w)


def test_a_large_model_is_in_the_graph_once():
    w = knnc(gendatb(4000), 1)
    x = da.zeros((1000, 2), chunks=(20, 2))
    graph = dask.optimize(x * w * labeld)[0].__dask_graph__()
    sizes = [len(cloudpickle.dumps(task)) for task in dict(graph).values()]
    assert sum(size > len(pickle.dumps(w)) / 2 for size in sizes) == 1


def centred(a):
    return a.data - a.data.mean(axis=0)


def squared(a):
    return a.data**2


def test_own_routines_declare_that_they_go_row_by_row():
    assert_allclose(D * fixed(per_object=True)(squared), X**2)
    for w in (
        fixed(centred),
        stacked([sigm, fixed(centred)]),
        A * baggingc(fixed(centred) * ldc, 2),
    ):
        with pytest.raises(UsageError, match=r"^centred: .*per_object=True"):
            D * w


REFUSALS = {
    "^ldc: the mapping was trained on 4 features, but the data has 3": lambda x: x[:, 1:] * W,
    "^distm: distm does not work block by block": lambda x: distm(x),
    "^distm: b must be in memory": lambda x: distm(X, x),
    "^misval: .*does not work block by block": lambda x: x * (W * misval("mean")),
    "^im_gauss: a plain matrix is one image": lambda x: x * stacked([im_gauss(1), sigm]),
    "^scalem.*training needs": lambda x: x * scalem,
    r"^Dataset: .*prdataset\(x, labels\).*compute": lambda x: Dataset(x, LABELS),
    "^Dataset: it holds its objects in memory": lambda x: Dataset(prdataset(x)),
    "^getlab: a must be in memory": lambda x: getlab(prdataset(x, LABELS)),
    "^setuser: the data must be in memory": lambda x: setuser(x, "note"),
    r"^numpy.mean would bring all .*\+a": lambda x: np.mean(x * W, axis=0),
    r"no arithmetic.*\+a \+ 1": lambda x: x * W + 1,
    "dataset has no arithmetic": lambda x: 2 * prdataset(x),
    "Dask dataset has no arithmetic": lambda x: x * W > 0.5,
    r"len\(a.sized\(\)\)": lambda x: len(prdataset(x[x[:, 0] > 0])),
    "got an Array of size": lambda x: prdataset(x[None]),
    r"prdataset\(x\) \* \[ldc, qdc\]": lambda x: x * [W, W],
    "must all be in the same blocks": lambda x: [x * W, x.rechunk(9) * W] * meanc,
    "^horzcat: the sets must be in memory": lambda x: horzcat(x, x * W),
    "one object to a row": lambda x: x[None] * sigm,
    "has no objects": lambda x: x[:0] * W,
    "real numbers": lambda x: x.astype(str) * W,
    "59 labels for 60 objects": lambda x: prdataset(x, da.ones(59)),
    "^testc: the data has no labels": lambda x: x * W * testc,
    "^testc: 'auc' ranks all": lambda x: testc(prdataset(x, LABELS), W, "auc"),
    "^clustk: 'kmedoids' compares": lambda x: clustk(x, 3, "kmedoids"),
    "^clustk: r cannot": lambda x: clustk(x, 3, r=2),
    "^clustk: msize cannot": lambda x: clustk(x, 3, msize=20),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusal_comes_before_any_block_is_read(message):
    with pytest.raises(PrpyError, match=message):
        REFUSALS[message](unreadable(D))


def test_errors_in_a_block_say_where():
    x = X.copy()
    x[30, 2] = np.nan
    x = da.from_array(x, CHUNKS)
    with pytest.raises(PrpyError, match=r"^ldc: .*NaN.* object 5, feature 2.* block 3"):
        (x * W).compute()
    with pytest.raises(PrpyError, match=r"^clustk: .*NaN"):
        clustk(x, 2)
    with pytest.raises(PrpyError, match="do not have size 4"):
        (da.zeros((9, 4)) * filtm(np.unique)).compute()


def test_images_may_differ_in_size_between_steps():
    a = prdataset(np.tri(16), featsize=(4, 4))
    w = im_box * im_resize([3, 3])
    assert_same((in_blocks(a, 4) * w).compute(), a * w)
    with pytest.raises(PrpyError, match="such as im_resize"):
        (in_blocks(a, 4) * im_box).compute()


def awkward_labels():
    """Blocks without labels, blocks that lack classes, and a class that W never saw."""
    labels = LABELS.astype(object)
    labels[0], labels[40:44], labels[50] = None, "kiwi", None
    return labels


@pytest.mark.parametrize("kind", ["crisp", "soft", "FN", "TP", "sensitivity", "F", "mse", "nmse"])
@pytest.mark.parametrize("prior", [None, [0.1, 0.2, 0.3, 0.4]])
def test_measures_equal_those_in_memory(kind, prior):
    labels = awkward_labels()
    whole = prdataset(X, labels, prior=prior)
    a = prdataset(D, labels if prior else da.from_array(labels, 11), prior=prior)
    for w, label in ((W, None), (W, "pear"), (rejectc(A, W, 0.3), None)):
        found, wanted = (testc(b, w, kind, label, full_output=True) for b in (a, whole))
        assert found[0] == pytest.approx(wanted[0], rel=1e-12)
        assert_equal(found[1], wanted[1])


def test_precision_soft_labels_and_tables():
    a, soft = prdataset(D, LABELS), +(T * qdc(A) * classc)
    assert testc(a, W, "precision") == testc(T, W, "precision")
    w = ldc(prdataset(+A, A.nlab))
    for labels, label in ((soft, None), (da.from_array(soft, 2), 2)):
        found = testc(prdataset(D, labels, labtype="soft"), w, None, label)
        assert found == pytest.approx(testc(prdataset(X, soft, labtype="soft"), w, None, label))
    assert repr(testc(a, [W, qdc(A)])) == repr(testc(T, [W, qdc(A)]))
    assert a * [W, qdc(A)] * testc == T * [W, qdc(A)] * testc
    assert a * (W * testc) == T * W * testc


@pytest.fixture
def small_samples(monkeypatch):
    monkeypatch.setattr(kmeans, "_MIN_SAMPLE", 100)
    monkeypatch.setattr(kmeans, "_SAMPLE_PER_CLUSTER", 30)


@pytest.mark.parametrize("offset", [0, 1e7])
def test_clustk_from_a_start_is_lloyds_iteration(offset):
    x = X[X[:, 0].argsort()] + offset  # so that each block lacks some clusters
    start = [59, 3, 20, 7, 41, 0]
    found = clustk(da.from_array(x, CHUNKS), [6, 2, 6], "kmeans", start)
    assert_array_equal(found, clustk(x, [6, 2, 6], "kmeans", start))


def test_clustk_is_on_a_par_with_memory_and_keeps_the_labels(small_samples):
    a = gendatclust(3000, rng=1)
    labc, whole = in_blocks(a, 700) * clustk([20, 5], rng=1), a * clustk([20, 5], rng=1)
    assert clustnum(np.array(labc)).tolist() == [5, 20]  # which checks the prototypes too
    for found, wanted in zip(labc.levels, whole.levels, strict=True):
        assert scatter(+a, found) < 1.1 * scatter(+a, wanted)
    assert_equal(labc * clustcerr(), clustcerr(np.array(labc), a))
    assert_equal((labc * clustc).labout, clustc(np.array(labc), a).labout)


def test_clustk_finds_objects_that_the_sample_missed(small_samples):
    x = np.zeros((5000, 2), int)
    x[[17, 4000, 4999], 0] = 1, 2, 3
    x = da.from_array(x, (250, 2))
    assert np.unique(clustk(x, 4)).tolist() == [0, 17, 4000, 4999]
    with pytest.raises(PrpyError, match="5000 objects have only 4 distinct"):
        clustk(x, 5)


def test_len_counts_the_objects():
    x = da.arange(30, chunks=7)
    assert len(prdataset(x)) == 30
    assert len(prdataset(x[x > 9]).sized()) == 20


def test_clustk_gives_far_outliers_a_cluster(small_samples):
    x = np.random.default_rng(0).normal(size=(5000, 2))
    x[[17, 4000]] = [300, 0], [0, -300]
    labc = np.array(clustk(da.from_array(x, (1000, 2)), 6, rng=1))
    assert np.sum(labc == 17) == np.sum(labc == 4000) == 1


def test_clustk_restarts_a_cluster_that_empties():
    x = np.array([-1.1, -1.1, -1.1, -1.1, -1, 1, 1.1, 1.1, 1.1, 1.1, 3.1])[:, None]
    labc = clustk(da.from_array(x, 4), 3, "kmeans", [0, 4, 10])
    assert clustnum(np.array(labc)) == 3


@pytest.mark.filterwarnings("ignore:Running on a single-machine scheduler")  # as is meant here
def test_a_cluster_gives_the_same(client, small_samples):
    a = in_blocks(gendatclust(1000, rng=1), 250)
    w = ldc(a.sample(300, rng=1))

    def work():
        return (a * w * labeld).compute(), testc(a, w), np.array(clustk(a, [3, 8], rng=1))

    alone = work()
    with dask.config.set(scheduler=client):
        assert_equal(work(), alone)
        assert a.persist() * w * testc == alone[1]
        with pytest.raises(PrpyError, match=r"^ldc: .*NaN"):
            (+a * np.nan * w).compute()
