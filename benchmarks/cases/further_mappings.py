"""Multinomial regression, LIBSVM's variants, classifier selection, and some small mappings."""

import numpy as np
from sklearn import feature_selection, linear_model, svm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA

from cases.case import Case, classifying, each, mapping
from cases.classifiers import TWO_CLASSES, decided
from prpy import *

THREE = stacked([ldc, udc, nmc]) * classc
NEWTON = linear_model.LogisticRegression(C=np.inf, solver="newton-cholesky")

CASES = {
    "logmlc": classifying(logmlc, NEWTON),
    "nulibsvc": classifying(
        lambda p: nulibsvc(proxm("r", p.width), 0.1),
        lambda p: CalibratedClassifierCV(svm.NuSVC(nu=0.1, gamma=p.width**-2), ensemble=False),
    ).square(),
    **each("pklibsvc rblibsvc", decided, usual=300, time_power=2, memory_power=2),
    **each("fdsc", decided, usual=200, time_power=3, memory_power=2),
    "traincc": classifying(traincc(THREE, nmc)),
    "dcsc": classifying(THREE * dcsc).square(5000),
    "modselc": classifying(THREE * modselc),
    "perc": Case(lambda p: p.three * perc(25) * labeld),
    "shiftop": Case(lambda p: p.d * shiftop(p.d, "eer") * labeld).varying(TWO_CLASSES),
    "testn": Case(lambda p: testn(p.w, *meancov(p.a), len(p.a))),
    "featselv": mapping(featselv, feature_selection.VarianceThreshold()),
    "reducm": mapping(reducm, PCA()),
    "plsm": mapping(scalem * plsm(2), PLSRegression(2, scale=False)),
    "userkernel": Case(lambda p: userkernel(p.t, p.a[:100], np.inner).data),
    "mapex": Case(lambda p: (p.a * mapex(scalem, "variance")).data),
    "mds_stress": Case(lambda p: mds_stress(-1, p.matrix, p.matrix.T)).square(memory_power=2),
}
