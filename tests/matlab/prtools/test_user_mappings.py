"""Mappings that are .m files, used from Python. The topic user_mappings has them in scripts."""

import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot as plt

import prpy as pr
from prpy.core.errors import PrpyError
from prpy.matlab import function, run
from prpy.matlab.runtime.errors import SourceError, UnsupportedError
from tests.matlab.recorded.sections import read_topic

FILES = read_topic("user_mappings").functions | {
    "gauss_dd": """function w = gauss_dd(varargin)
argin = setdefaults(shiftargin(varargin, 'scalar'), [], 0.1);
if mapping_task(argin, 'definition')
    w = define_mapping(argin, 'untrained', 'Ball');
elseif mapping_task(argin, 'training')
    x = +target_class(argin{1});
    data.centre = mean(x, 1);
    data.threshold = dd_threshold(distm(x, data.centre), 1 - argin{2});
    w = prmapping(mfilename, 'trained', data, char('target', 'outlier'), size(x, 2), 2);
else
    [a, v] = deal(argin{1:2});
    d = distm(+a, v.data.centre);
    w = setdat(a, -[d, v.data.threshold + 0 * d], v);
end
""",
    "firstm": """function b = firstm(a)
if nargin == 0, b = prmapping(mfilename, 'fixed'); else b = a(:, 1); end
""",
    "tunedc": """function w = tunedc(a, k)
if isempty(a), w = prmapping(mfilename, {k});
elseif isnan(k), w = regoptc(a, mfilename, {k}, {1}, 1, [1 9], [], 0);
else w = knnc(a, k);
end
""",
    "experiment": """function w = experiment(a)
disp('running');
w = prmapping('oldmeanc', {2});
""",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mappings")
    for name, code in FILES.items():
        (folder / f"{name}.m").write_text(code)
    return folder


@pytest.fixture(scope="module", params=["oldmeanc", "newmeanc"])
def meanc(request, folder):
    return function(folder / f"{request.param}.m")


def confidences(train, test, power):
    means = np.array([train.data[train.nlab == j].mean(axis=0) for j in np.unique(train.nlab)])
    return 1 / (1 + np.linalg.norm(test.data[:, None] - means, axis=2) ** power)


def test_call_forms_agree(meanc):
    a = pr.iris()
    forms = [meanc(a, 3), a * meanc([], 3), a * meanc(None, 3), a * meanc(3)]
    for w in forms:
        np.testing.assert_allclose(+(a * w), confidences(a, a, 3))
    np.testing.assert_allclose(+(+a * (a * meanc)), confidences(a, a, 2))
    assert (forms[0].kind, forms[0].shape) == ("trained", (4, 3))


def test_chains_lists_and_combiners(meanc):
    a = pr.iris()
    b = a * pr.pcam(a, 2)
    d = a * (a * (pr.pcam(2) * meanc * pr.classc))
    expected = confidences(b, b, 2)
    np.testing.assert_allclose(+d, expected / expected.sum(axis=1, keepdims=True))
    assert (d * pr.labeld).tolist() == a.lablist[expected.argmax(axis=1)].tolist()
    own, ldc = (a * w * pr.classc for w in a * [meanc, pr.ldc])
    both = a * (pr.stacked([meanc * pr.classc, pr.ldc * pr.classc]) * pr.meanc)
    np.testing.assert_allclose(+(a * both), (+own + +ldc) / 2)


def test_evaluation_equals_that_of_the_same_rule(meanc):
    a = pr.iris()
    assert pr.prcrossval(a, meanc, 3, rng=1) == pr.prcrossval(a, pr.nmc, 3, rng=1)
    curve = pr.cleval(a, [meanc, pr.nmc], [30, 60], 2, rng=1)
    np.testing.assert_allclose(curve.error[0], curve.error[1])


def test_workers_get_the_mapping(folder):
    u, a = function(folder / "newmeanc.m"), pr.iris()
    assert pr.prcrossval(a, u, 2, rng=1, n_jobs=2) == pr.prcrossval(a, u, 2, rng=1)


def test_pickles_untrained_and_trained(meanc):
    a = pr.iris()
    u, w = pickle.loads(pickle.dumps((meanc, meanc(a, 3))))
    np.testing.assert_allclose(+(a * u(a, 3)), confidences(a, a, 3))
    np.testing.assert_allclose(+(a * w), confidences(a, a, 3))


def test_script_saves_and_loads_it(folder):
    code = "w = newmeanc(iris, 3) * classc; save w.mat w; clear w; load w.mat; d = iris * w;"
    (folder / "saving.m").write_text(code)
    expected = confidences(pr.iris(), pr.iris(), 3)
    d = run(folder / "saving.m")["d"]
    np.testing.assert_allclose(+d, expected / expected.sum(axis=1, keepdims=True))


def test_features_go_by_name(meanc):
    a = pr.iris()
    frame = pd.DataFrame(+a, columns=a.featlab)
    for w in (meanc(a), a * meanc):
        np.testing.assert_allclose(+(frame.iloc[:, ::-1] * w), confidences(a, a, 2))


def test_plotc_draws_the_boundary(meanc):
    a = pr.prdataset([[0, 0], [0, 2], [4, 0], [4, 2]], [1, 1, 2, 2])
    ax = plt.figure().add_subplot()
    pr.scatterd(a)
    pr.plotc(meanc(a))
    plt.close(ax.figure)
    x, y = ax.get_lines()[-1].get_data()
    np.testing.assert_allclose(x, 2, atol=0.01)
    assert np.ptp(y) > 2


def test_fixed_mapping_may_change_the_width(folder):
    a, firstm = pr.iris(), function(folder / "firstm.m")
    w = a * (pr.pcam(3) * firstm * pr.ldc)
    np.testing.assert_allclose(+(a * w), +(a * (a * (pr.pcam(1) * pr.ldc))))
    assert (np.array([[3.0, 0.5]]) * function(folder / "clipm.m")(2)).tolist() == [[2, 0.5]]


def test_own_description_wins_and_works_with_prpys_measures(folder):
    (folder / "script.m").write_text("a = oc_set(iris, 2); w = gauss_dd(a, 0.2);")
    final = run(folder / "script.m")
    a, w = final["a"], final["w"]
    targets = pr.istarget(a)
    d = ((+a - (+a)[targets].mean(axis=0)) ** 2).sum(axis=1)
    np.testing.assert_allclose(+(a * w)[:, 0], -d[:, None])
    assert pr.dd_error(a * w)[0] == pytest.approx(0.2)
    assert pr.dd_auc(pr.dd_roc(a * w)) == pytest.approx((d[targets, None] < d[~targets]).mean())
    stricter = pr.dd_setfn(w, a, 0.4)
    assert pr.dd_error(a * stricter)[0] == pytest.approx(0.4)
    assert stricter.data.threshold == pytest.approx(np.sort(d[targets])[29:31].mean())
    assert pr.isocc(w)


def test_regoptc_chooses_as_for_prpys_routine(folder):
    a = pr.iris()
    expected = pr.regoptc(a, pr.knnc, ["auto"], par_min_max=[[1, 9]], realint=[0])
    assert function(folder / "tunedc.m")(a, np.nan).k == expected.k


def test_other_functions_are_not_run(folder, capsys):
    assert not pr.ismapping(function(folder / "experiment.m"))
    assert not capsys.readouterr().out


def test_errors_name_the_file_and_line(folder):
    with pytest.raises(SourceError, match=r"oldmeanc\.m, line 8: islabtype"):
        pr.setlabtype(pr.iris(), "soft") * function(folder / "oldmeanc.m")
    with pytest.raises(PrpyError, match="takes 4 features, but the data has 3"):
        np.ones((2, 3)) * function(folder / "newmeanc.m")(pr.iris())


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("d = ones(2) * prmapping('absent', 'fixed');", "neither on the path"),
        ("d = prdataset(ones(2)) * affine([1; 2], 0, [], [1; 2]);", "one output for two classes"),
        ("w = setout_conv(fisherc(iris), 0);", "keeps no scale"),
    ],
    ids=["absent", "one_output", "no_conversion"],
)
def test_refusals(folder, code, message):
    (folder / "refused.m").write_text(code)
    with pytest.raises(PrpyError, match=message) as raised:
        run(folder / "refused.m")
    assert isinstance(raised.value.__cause__, UnsupportedError)
