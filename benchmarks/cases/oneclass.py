"""The frame of dd_tools: its sets, measures and tuning."""

from typing import Any

from sklearn import metrics

from cases.case import Case, Work, each
from prpy import *


def on_scores(function: Any) -> Work:
    return lambda p: function(p.truth == 0, p.described.data[:, 0])


def measure(routine: Any, peer: Any) -> Case:
    return Case(lambda p: routine(p.described), on_scores(peer), usual=50_000, axes="")


CASES = {
    "dd_roc": measure(dd_roc, metrics.roc_curve),
    "dd_auc": measure(dd_auc, metrics.roc_auc_score),
    "dd_prc": measure(dd_prc, metrics.precision_recall_curve),
    "dd_avprec": measure(dd_avprec, metrics.average_precision_score),
    **each("dd_error dd_f1 dd_eer dd_confmat dd_normc", lambda f, p: f(p.described), axes=""),
    **each("oc_set target_class", lambda f, p: f(p.a, 1)),
    **each("find_target istarget", lambda f, p: f(p.described), axes=""),
    "gendatoc": Case(lambda p: gendatoc(p.x, p.z)),
    "gendatout": Case(lambda p: gendatout(p.x, p.n)),
    "dd_threshold": Case(lambda p: dd_threshold(p.x[:, 0], 0.1), axes=""),
    "dd_setfn": Case(lambda p: dd_setfn(gauss_dd(p.x), p.z, 0.1)),
    "dd_fp": Case(lambda p: dd_fp(oc_set(p.t), gauss_dd(oc_set(p.a)), 0.1)),
    "dd_crossval": Case(lambda p: dd_crossval(p.a, 10)),
    "consistent_occ": Case(lambda p: consistent_occ(p.x, gauss_dd, 0.1, [1, 0.1, 0.01])),
    "multic": Case(lambda p: p.t * multic(p.a) * labeld),
}
