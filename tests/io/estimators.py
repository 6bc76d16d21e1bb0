"""Estimators that are stored under each release of scikit-learn, to be read under the others."""

import numpy as np
from sklearn import ensemble, linear_model, neighbors, preprocessing, svm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from prpy import *
from tests.conftest import three_classes

LOGISTIC = linear_model.LogisticRegression()
ESTIMATORS = [
    svm.SVC(),
    DecisionTreeClassifier(max_leaf_nodes=5),
    ensemble.RandomForestClassifier(3),
    ensemble.ExtraTreesClassifier(2, max_depth=3),
    ensemble.AdaBoostClassifier(n_estimators=2),
    ensemble.GradientBoostingClassifier(n_estimators=2, max_depth=2),
    ensemble.HistGradientBoostingClassifier(max_iter=2, min_samples_leaf=3),
    ensemble.IsolationForest(n_estimators=2),
    neighbors.KNeighborsClassifier(p=3),
    neighbors.KernelDensity(algorithm="ball_tree"),
    linear_model.SGDClassifier("huber", epsilon=0.3),
    MLPClassifier(3, tol=1),
    GaussianProcessClassifier(),
    CalibratedClassifierCV(svm.LinearSVC(), cv=2),
    GridSearchCV(svm.SVC(), {"C": [1, 2]}, cv=2, scoring="accuracy"),
    make_pipeline(SelectKBest(k=2), preprocessing.StandardScaler(), svm.SVC()),
    make_pipeline(SimpleImputer(), PCA(2), LOGISTIC),
    make_column_transformer((preprocessing.KBinsDiscretizer(2, strategy="uniform"), ["x"])),
    KMeans(2),
]


def trained():
    """Pairs of data and a trained mapping, by name."""
    a, t = three_classes(size=10), three_classes(seed=1, size=7)
    cases = [(a, one) for one in ESTIMATORS if not isinstance(one, KMeans)]
    cases += [
        (b, CalibratedClassifierCV(base, method=method, cv=2, ensemble=False))
        for b in (a, selclass(a, [1, 2]))
        for base in (LOGISTIC, GaussianNB())
        for method in ("sigmoid", "isotonic", "temperature")
    ]
    found = {
        f"{place} {type(one).__name__}": (t, b * from_sklearn(one, rng=1))
        for place, (b, one) in enumerate(cases)
    }
    gaps = [setdata(b, np.where(abs(+b) < 0.3, np.nan, +b)) for b in (a, t)]
    found["missing"] = gaps[1], gaps[0] * from_sklearn(DecisionTreeClassifier(), rng=1)
    return found
