"""PRTools and ClusterTools, the pattern recognition toolboxes, in Python.

``a * u`` trains a mapping, ``b * w`` applies one, and ``w * v`` chains two::

    from prpy import *

    train, test = gendat(mnist8(), 0.5)
    error = test * (train * (pcam(0.9) * qdc)) * testc
"""

from prpy.active.active_learning import activelabel
from prpy.bags.citation_knn import citation_mil
from prpy.bags.combining import milcombine
from prpy.bags.instance_classifiers import misvm, simple_mil
from prpy.bags.miles import miles
from prpy.bags.proximities import milkernel, milproxm
from prpy.bags.roc import milroc
from prpy.bags.sampling import gendatmil, milcrossval
from prpy.bags.sets import bagsizes, genmil, getbagid, getbags, ismilset, ispositive, milmerge
from prpy.bags.vectors import milvector
from prpy.classify.decisions.bayes_rule import bayesc, costm, logdens
from prpy.classify.decisions.calibration import cnormc
from prpy.classify.decisions.costs import getcost, setcost
from prpy.classify.decisions.labels import classc, labeld
from prpy.classify.decisions.operating_point import shiftop
from prpy.classify.decisions.reject_option import rejectc, rejectm
from prpy.classify.dummy import onec
from prpy.classify.fisher import fisherc
from prpy.classify.gaussian_mixture import mogc
from prpy.classify.knn import knnc
from prpy.classify.lda_qda import ldc, nbayesc, qdc, udc
from prpy.classify.logistic.multinomial import logmlc
from prpy.classify.logistic.penalised import logregc
from prpy.classify.logistic.unpenalised import loglc
from prpy.classify.multiclass import mclassc
from prpy.classify.naive_bayes import naivebc
from prpy.classify.nearest_mean import nmc, nmsc
from prpy.classify.neural.mlp import bpxnc, lmnc, neurc
from prpy.classify.neural.perceptron import perlc
from prpy.classify.neural.random_network import rnnc
from prpy.classify.neural.rbf_network import rbnc
from prpy.classify.neural.voted_perceptron import vpc
from prpy.classify.parzen import parzenc, parzendc
from prpy.classify.polynomial import polyc
from prpy.classify.quadratic import quadrc
from prpy.classify.subspace import klldc, pcldc, subsc
from prpy.classify.svm.kernel_least_squares import lkc
from prpy.classify.svm.libsvc import libsvc, pklibsvc
from prpy.classify.svm.nulibsvc import nulibsvc
from prpy.classify.svm.svc import nusvc, pksvc, svc
from prpy.classify.svm.svmc import svmc
from prpy.classify.trees.decision_tree import dtc, stumpc, treec
from prpy.classify.trees.gradient_boosting import gboostc
from prpy.classify.trees.random_forest import forestc, randomforestc
from prpy.cluster.affinity_propagation import cluste, dcluste, exemplar
from prpy.cluster.conversion import prclustering
from prpy.cluster.evidence_accumulation import reclusth
from prpy.cluster.expectation_maximisation import emclust
from prpy.cluster.farthest_first import clustf, clustw, dclustf
from prpy.cluster.hierarchical import clusth, clustkh, dclusth, hclust
from prpy.cluster.kcentres import kcentres
from prpy.cluster.kmeans import clustk, prkmeans
from prpy.cluster.kmedoids import dclustk
from prpy.cluster.label_by_cluster import clustc, clustcerr, mclustcerr
from prpy.cluster.mean_shift import clusts
from prpy.cluster.mode_seeking import clustm, dclustm, modeclust, modeclustf, modeseek
from prpy.cluster.multilevel.precluster import preclust
from prpy.cluster.multilevel.recluster import clustnum, labsort, reclustk, reclustn
from prpy.cluster.out_of_sample import clusthc, nnprotoc
from prpy.cluster.prototype_selection import dselproto
from prpy.cluster.random_prototypes import clustr, dclustr
from prpy.combine.adaboost import adaboostc
from prpy.combine.bagging import baggingc, weakc
from prpy.combine.dynamic_selection import dcsc
from prpy.combine.fixed_rules import averagec, maxc, meanc, medianc, minc, perc, prodc, votec
from prpy.combine.random_subspace import rsscc
from prpy.combine.trained_combiner import traincc
from prpy.combine.weighted_voting import wvotec
from prpy.core.clustering import Clustering
from prpy.core.composites import parallel, stacked
from prpy.core.dataset import Dataset
from prpy.core.decorators import classifier, combiner, fixed, trainable
from prpy.core.errors import PrpyError
from prpy.core.joining import horzcat, vertcat
from prpy.core.mapping import Mapping
from prpy.core.random import randreset
from prpy.core.runtime.progress import prwaitbar
from prpy.core.settings import gridsize, prmemory, prprogress, prtime, prwarning
from prpy.core.version import __version__ as __version__
from prpy.data.categorical import cat2dset
from prpy.data.class_balancing import oversample, undersample
from prpy.data.classes import classnames, classsizes, genlab, remclass, renumlab, selclass, seldat
from prpy.data.domains import getfeatdom, setfeatdom
from prpy.data.feature_labels import findfeatlab, getfeat
from prpy.data.fields import (
    findnlab,
    getfeatlab,
    getfeatsize,
    getname,
    getobjsize,
    getsize,
    getuser,
    prdataset,
    setdat,
    setfeatlab,
    setfeatsize,
    setname,
    setobjsize,
    setuser,
)
from prpy.data.generators.basic import gauss, genclass, gendatgauss, gendatr
from prpy.data.generators.classification import (
    gendatb,
    gendatc,
    gendatd,
    gendath,
    gendatl,
    gendatm,
    gendatmm,
    gendats,
    gentrunk,
)
from prpy.data.generators.clusters import gendatclust, gendatclust1, gendatclust2
from prpy.data.generators.from_dataset import gendatk, gendatw
from prpy.data.generators.shapes import circles3d, gencirc, lines5d, spirals
from prpy.data.groups import setgroups
from prpy.data.identifiers import findident, getident, setident
from prpy.data.inspection import ismisval, isvaldset, parsc
from prpy.data.label_comparison import labcmp, matchlablist, nlabcmp
from prpy.data.labellings import (
    addlabels,
    addtargets,
    changelablist,
    curlablist,
    dellablist,
    getlablistnames,
)
from prpy.data.labels import (
    findlabels,
    getclassi,
    getlab,
    getlabels,
    getlablist,
    getlabtype,
    getnlab,
    gettargets,
    islabtype,
    setlabels,
    setlablist,
    setlabtype,
    setnlab,
    settargets,
)
from prpy.data.meancov import meancov
from prpy.data.mnist import mnist8
from prpy.data.one_hot import cat2real
from prpy.data.predicates import (
    datasetm,
    iscombiner,
    isdataset,
    isfixed,
    ismapping,
    istrained,
    isuntrained,
    prmap,
)
from prpy.data.priors import getprior, setprior
from prpy.data.sampling import gendat
from prpy.data.toy_datasets import breast, iris, wine
from prpy.dissimilarity.diagnostics import asymmetry, intrdim, issym, nmf
from prpy.dissimilarity.evaluation import clevald, crossvald
from prpy.dissimilarity.expected_error import nnerror1, nnerror2
from prpy.dissimilarity.knn import knndc, nne, testkd
from prpy.dissimilarity.measures import corrdistm, cosdistm, eudistm, lpdistm
from prpy.dissimilarity.parzen import parzenddc, testpd
from prpy.dissimilarity.prototype_selection import protselfd
from prpy.dissimilarity.pseudo_euclidean.distances import pe_distm, pe_knnc, psdistm
from prpy.dissimilarity.pseudo_euclidean.embedding import pe_em, psem
from prpy.dissimilarity.pseudo_euclidean.negative_eigenvalues import checkeucl, nef
from prpy.dissimilarity.pseudo_euclidean.signature import euspace, getsig, setsig
from prpy.dissimilarity.sampling import genddat, seldclass
from prpy.dissimilarity.shortest_paths import dspath, makemetric
from prpy.dissimilarity.transforms import disnorm, dissimt, makesym
from prpy.evaluate.confusion_matrix import confmat, matchlab
from prpy.evaluate.contingency.from_labels import contingency
from prpy.evaluate.cross_validation.kfold import prcrossval
from prpy.evaluate.cross_validation.leave_one_group_out import loso
from prpy.evaluate.importance.feature_importance import importance
from prpy.evaluate.learning_curves import cleval, clevalb, clevalf
from prpy.evaluate.metrics.classification import testc
from prpy.evaluate.metrics.clustering import (
    actleval,
    clusteval,
    clustlcurve,
    clustroc,
    mclustlcurve,
)
from prpy.evaluate.metrics.error_counts import testcost, testd, testk
from prpy.evaluate.metrics.normal_error import testn
from prpy.evaluate.metrics.parzen_error import testp
from prpy.evaluate.metrics.regression import rsquared, testr
from prpy.evaluate.results import Curve, disperror
from prpy.evaluate.roc.curves import prroc, reject, testauc
from prpy.images.connected_components import im_label, im_select_blob
from prpy.images.contrast import im_hist_equalize, im_stretch
from prpy.images.conversion import data2im, feat2obj, im2feat, im2obj, obj2feat
from prpy.images.corners import im_harris
from prpy.images.datafile import isdatafile, isobjim
from prpy.images.filters import filtim, im_gauss, im_unif
from prpy.images.fourier import im_fft
from prpy.images.geometry import im_box, im_center, im_fill_norm, im_resize, im_rotate
from prpy.images.histograms import histm, im_hist
from prpy.images.intensity import bandsel, im_gray, im_invert, im_norm, selectim
from prpy.images.moments import im_mean, im_moments
from prpy.images.morphology import im_bdilation, im_berosion
from prpy.images.patches import im_patch
from prpy.images.pixel_classification import classim, labelim, spatm
from prpy.images.region_properties import im_features
from prpy.images.skeletons import im_skel, im_skel_meas
from prpy.images.statistics import im_profile, im_stat
from prpy.images.thresholding import im_threshold
from prpy.interop.sklearn.from_sklearn import from_sklearn
from prpy.interop.sklearn.to_sklearn import to_sklearn
from prpy.io.arff.reading import prarff
from prpy.io.datafiles import filenames, prdatafile
from prpy.io.matlab.matfile import loadmat, prload, savemat
from prpy.io.prdatasets.folder import prdatasets
from prpy.io.store.save_load import load, save
from prpy.io.tables import read_table
from prpy.matlab.data_field import getdata, setdata
from prpy.oneclass.abof import abof_dd
from prpy.oneclass.ball import ball_dd
from prpy.oneclass.curves import dd_auc, dd_avprec, dd_eer, dd_prc, dd_roc
from prpy.oneclass.description import data_description
from prpy.oneclass.errors import dd_confmat, dd_error, dd_f1, dd_fp
from prpy.oneclass.gaussian import gauss_dd
from prpy.oneclass.generators import gendatout
from prpy.oneclass.knn import dknndd, knndd
from prpy.oneclass.lof import lofdd, lofrangedd
from prpy.oneclass.lpdd import dlpdd, lpdd
from prpy.oneclass.minimax import mpm_dd
from prpy.oneclass.mixture import mog_dd
from prpy.oneclass.multiclass import multic
from prpy.oneclass.nearest_neighbour import dnndd, nndd
from prpy.oneclass.operating_point import dd_setfn, isocc
from prpy.oneclass.outputs import dd_normc
from prpy.oneclass.parzen import nparzen_dd, parzen_dd
from prpy.oneclass.pca import pca_dd
from prpy.oneclass.prototypes import kcenter_dd, kmeans_dd, som_dd
from prpy.oneclass.proximities import dd_proxm, sqeucldistm
from prpy.oneclass.robust_gaussian import mcd_gauss_dd, rob_gauss_dd
from prpy.oneclass.sets import find_target, gendatoc, isocset, istarget, oc_set, target_class
from prpy.oneclass.spanning_tree import mst_dd
from prpy.oneclass.svdd import incsvdd, ksvdd, svdd
from prpy.oneclass.threshold import dd_threshold
from prpy.oneclass.validation import consistent_occ, dd_crossval
from prpy.plot.boundaries import plotc
from prpy.plot.clusters import scatn, scattern
from prpy.plot.confusion import plotconfmat
from prpy.plot.curves import plote
from prpy.plot.dendrogram import plotdg
from prpy.plot.features import plotf
from prpy.plot.figures import delfigs, fontsize, newfig, showfigs
from prpy.plot.images import show
from prpy.plot.objects import ploto
from prpy.plot.outputs import plotm
from prpy.plot.regression import plotr, scatterr
from prpy.plot.roc import plotroc
from prpy.plot.scatter import scatterd
from prpy.plot.som import prplotsom
from prpy.regress.gaussian_process import gpr
from prpy.regress.generators import gendatlin, gendatsin, gendatsinc
from prpy.regress.kernel_least_squares import pinvr
from prpy.regress.kernel_smoother import ksmoothr
from prpy.regress.knn import knnr
from prpy.regress.lasso import lassor
from prpy.regress.linear import linearr
from prpy.regress.pls import plsr
from prpy.regress.pls_mapping import plsm
from prpy.regress.ridge import ridger
from prpy.regress.svr import nu_svr, svmr
from prpy.select.decision_threshold import rethreshold, thresholdc
from prpy.select.dissimilarity_classifier import fdsc
from prpy.select.features.criteria import feateval, featrank
from prpy.select.features.selectors import (
    featselb,
    featself,
    featseli,
    featsellr,
    featselm,
    featselo,
    featselp,
)
from prpy.select.features.variance import featselv
from prpy.select.kernel_classifier import kernelc
from prpy.select.kernel_mapping import kernelm
from prpy.select.model_selection import modselc
from prpy.select.rbf_svc import rblibsvc, rbsvc
from prpy.select.tuning import regoptc
from prpy.transform.affine import affine
from prpy.transform.column_selection import featsel
from prpy.transform.density.gaussian_mixture import gaussm
from prpy.transform.density.knn import knnm
from prpy.transform.density.parzen import parzenm, parzenml
from prpy.transform.density.parzen_sampling import gendatp
from prpy.transform.distances_kernels import distm, proxm
from prpy.transform.edit_condense import edicon
from prpy.transform.feature_maps import cmapm
from prpy.transform.feature_to_labels import feat2lab
from prpy.transform.fit_transform import mapex
from prpy.transform.function_transformer import filtm, mapm
from prpy.transform.imputation import misval
from prpy.transform.lda import bhatm, chernoffm, fisherm, nlfisherm
from prpy.transform.mahalanobis import distmaha
from prpy.transform.manifold.classical_mds import mds_cs
from prpy.transform.manifold.mds import mds
from prpy.transform.manifold.sammon import sammonm
from prpy.transform.manifold.som import som
from prpy.transform.manifold.stress import mds_stress
from prpy.transform.manifold.tsne import tsnem
from prpy.transform.normalisation import normm
from prpy.transform.outliers import remoutl
from prpy.transform.pca import klm, pcam, reducm
from prpy.transform.scaling import scalem
from prpy.transform.sigmoid import invsigm, sigm
from prpy.transform.user_kernel import userkernel
from prpy.transform.whitening import klms

# Every routine and class above is public. `callable` leaves out the subpackages.
__all__ = sorted(name for name, value in globals().items() if callable(value) and name[0] != "_")


def __getattr__(name: str) -> object:
    """Name the nearest thing to a routine of PRTools that prpy lacks."""
    import sys

    from prpy.matlab.missing_routines import error_for

    raise error_for(name, sys._getframe(1))
