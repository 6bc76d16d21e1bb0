"""The table of everything that a file can hold, by names that never change.

A new model takes one line here. Classes may move or be renamed freely; docs/format.md says
what to do when their fields change.
"""

from typing import Any

from prpy.active.beliefs import TemperedNormals
from prpy.active.extension import NearbyConfidences
from prpy.active.labelling import ActiveLabels
from prpy.classify.bayes import Costs, Priors
from prpy.classify.expansions import ComparedObjects, Expansion, KernelColumns
from prpy.classify.fallbacks import SameOutputs
from prpy.classify.gram import NamedKernel
from prpy.classify.groves import BoostedTrees, Forest
from prpy.classify.logistic import Logistic
from prpy.classify.machines import CalibratedMachine
from prpy.classify.multiclass import AgainstEach, AgainstTheRest, OnlyClass
from prpy.classify.naive import FeatureProduct, Histograms
from prpy.classify.neighbours import NeighbourVotes
from prpy.classify.network import Network
from prpy.classify.normal import RegularisedNormals, RegularisedSpannedNormals
from prpy.classify.pairwise import CoupledPairs
from prpy.classify.perceptron import Perceptron
from prpy.classify.quadratic import Polynomial, Quadric
from prpy.classify.rejection import Rejection
from prpy.classify.sigmoid import Calibrated, Hyperplane, Sigmoids
from prpy.classify.subspaces import ProjectedNormals, Subspaces
from prpy.classify.support import SupportVectors
from prpy.classify.trees import Trees
from prpy.classify.voted import Stages, VotedPerceptrons
from prpy.cluster.assigning import LinkedClusters
from prpy.cluster.labelling import ClassNumbers
from prpy.combine.boosting import Boosted
from prpy.evaluate.clusterings import PairErrors
from prpy.evaluate.confusion import Confusion
from prpy.evaluate.importances import Importances
from prpy.evaluate.rates import Contingency
from prpy.evaluate.results import Curve, ErrorTable
from prpy.io.core_records import CORE_RECORDS
from prpy.io.mat_models import StatedNormals, WeightedOutputs
from prpy.io.mat_values import Fields
from prpy.io.matlab import Unconverted
from prpy.io.plain_records import PLAIN_RECORDS
from prpy.io.record import Record
from prpy.io.sklearn_records import SKLEARN_RECORDS
from prpy.regress.kernel import KernelFit, ProcessMean, WithConstant
from prpy.regress.latent import LatentFit
from prpy.regress.linear import LinearFit, PowerFit
from prpy.regress.local import KernelMeans, NeighbourMeans
from prpy.regress.support import Tube
from prpy.select.prototypes import InKernelSpace, Representation
from prpy.select.radial import RadialMachines
from prpy.select.search import Move
from prpy.select.selectors import SearchedSelection
from prpy.select.sweep import HeldOut
from prpy.select.thresholds import Thresholded
from prpy.transform.affine import Affine
from prpy.transform.classical import ClassicalScaling
from prpy.transform.densities import ClassDensities, NeighbourDensity, TotalDensity
from prpy.transform.discriminants import Discriminants
from prpy.transform.features import Elementwise, Monomials, Selection
from prpy.transform.interpolation import Interpolation
from prpy.transform.low_rank import LowRank, LowRankNormals, SpannedNormals
from prpy.transform.mds import Layout, Options, SammonMap
from prpy.transform.missing import Imputation
from prpy.transform.mixtures import Mixture, SpannedMixtures
from prpy.transform.normal import NormalDensities
from prpy.transform.parzen import KernelDensity, ParzenDensities
from prpy.transform.projection import Components, Projection
from prpy.transform.proximity import Proximities
from prpy.transform.scaling import Scaling
from prpy.transform.som import Neurons
from prpy.transform.span import Span


def _struct(items: dict[str, Any], classname: str) -> Fields:
    struct = Fields(items)
    struct.classname = classname
    return struct


def _table_fields(table: ErrorTable) -> tuple[Any, ...]:
    return table._named, table.classifiers, table.datasets, table.std, table.measure, list(table)


def _table(items: list[Any], **fields: Any) -> ErrorTable:
    table = ErrorTable(**fields)
    table[:] = items  # these differ from the named errors once the list has been sorted
    return table


RECORDS: dict[str, Record] = {
    **PLAIN_RECORDS,
    **CORE_RECORDS,
    **SKLEARN_RECORDS,
    # Projections, scalings and other transforms
    "affine": Record(Affine, "rot offset"),
    "scaling": Record(Scaling, "centre scale clip"),
    "projection": Record(Projection, "centre rot"),
    "components": Record(Components, "centre rot eigenvalues n frac noise"),
    "discriminants": Record(Discriminants, "centre rot eigenvalues n"),
    "selection": Record(Selection, "selected featlab"),
    "imputation": Record(Imputation, "selected fill"),
    "monomials": Record(Monomials, "powers"),
    "elementwise": Record(Elementwise, "function"),
    "proximities": Record(Proximities, "objects type p weights featlab"),
    "interpolation": Record(Interpolation, "objects v pow"),
    "sammon_map": Record(SammonMap, "objects v pow stress"),
    "mds_layout": Record(Layout, "y j stress q linear"),
    "mds_options": Record(Options, "q init maxiter etol itmap isratio"),
    "classical_scaling": Record(ClassicalScaling, "centre rot eigenvalues"),
    "neurons": Record(Neurons, "neurons k"),
    # Densities
    "normal_densities": Record(NormalDensities, "mean cov prior"),
    "mixture": Record(Mixture, "mean cov prior"),
    "span": Record(Span, "origin features scale axes lengths noise"),
    "low_rank": Record(LowRank, "scale axes variances noise"),
    "low_rank_normals": Record(LowRankNormals, "mean factors prior"),
    "spanned_normals": Record(SpannedNormals, "span densities mean"),
    "spanned_mixtures": Record(SpannedMixtures, "parts prior"),
    "class_densities": Record(ClassDensities, "parts prior"),
    "total_density": Record(TotalDensity, "classes featlab"),
    "neighbour_density": Record(NeighbourDensity, "objects origin spreads k"),
    "kernel_density": Record(KernelDensity, "objects weights widths"),
    "parzen_densities": Record(ParzenDensities, "parts prior h"),
    # Classifiers
    "regularised_normals": Record(RegularisedNormals, "mean cov prior r s dim"),
    "regularised_spanned_normals": Record(RegularisedSpannedNormals, "span densities mean r s dim"),
    "projected_normals": Record(ProjectedNormals, "projection densities n"),
    "subspaces": Record(Subspaces, "mean axes residual n"),
    "histograms": Record(Histograms, "features low span n log_densities log_prior slack"),
    "feature_product": Record(FeatureProduct, "features densities"),
    "neighbour_votes": Record(NeighbourVotes, "objects sizes k memberships known_error groups"),
    "hyperplane": Record(Hyperplane, "point normal level"),
    "calibrated": Record(Calibrated, "discriminant scale"),
    "perceptron": Record(Perceptron, "point normal level eta"),
    "perceptron_stages": Record(Stages, "objects mistakes signs lifetimes"),
    "voted_perceptrons": Record(VotedPerceptrons, "stages"),
    "same_outputs": Record(SameOutputs, "outputs"),
    "quadric": Record(Quadric, "densities scale"),
    "polynomial": Record(Polynomial, "origin n products classifier"),
    "only_class": Record(OnlyClass),
    "against_the_rest": Record(AgainstTheRest, "models"),
    "against_each": Record(AgainstEach, "rest pairs"),
    "support_vectors": Record(SupportVectors, "discriminants scale kernel support c nu normalised"),
    "coupled_pairs": Record(CoupledPairs, "discriminants lines count support c"),
    "expansion": Record(Expansion, "centre basis weights bias"),
    "kernel_columns": Record(KernelColumns, "kernel columns"),
    "compared_objects": Record(ComparedObjects, "function objects"),
    "network": Record(Network, "scaling layers paired centres hist s"),
    "trees": Record(Trees, "feature threshold child outputs roots crit prune"),
    "forest": Record(Forest, "trees importances"),
    "boosted_trees": Record(BoostedTrees, "trees start importances"),
    "logistic": Record(Logistic, "scaling discriminants against_rest"),
    "named_kernel": Record(NamedKernel, "objects kernel gamma degree coef0"),
    "calibrated_machine": Record(CalibratedMachine, "scaling discriminants lines count"),
    "thresholded": Record(Thresholded, "untuned classes shares held_out metric thresholds"),
    "held_out": Record(HeldOut, "log_confidences classes folds"),
    "boosted": Record(Boosted, "combined v alf columns"),
    "linked_clusters": Record(LinkedClusters, "objects sizes linkage"),
    "nearby_confidences": Record(NearbyConfidences, "metric objects confidences normals share"),
    "tempered_normals": Record(TemperedNormals, "densities columns count"),
    "representation": Record(Representation, "mapping selected featlab"),
    "in_kernel_space": Record(InKernelSpace, "kernel classf"),
    "radial_machines": Record(RadialMachines, "models kernel nu c"),
    "searched_selection": Record(SearchedSelection, "selected featlab history"),
    "search_move": Record(Move, "selected value added removed"),
    # Regression
    "linear_fit": Record(LinearFit, "rot offset lam"),
    "power_fit": Record(PowerFit, "origin rot offset lam n"),
    "latent_fit": Record(LatentFit, "rot offset n featlab"),
    "neighbour_means": Record(NeighbourMeans, "objects targets k"),
    "kernel_means": Record(KernelMeans, "objects targets h"),
    "kernel_fit": Record(KernelFit, "function support"),
    "process_mean": Record(ProcessMean, "function support s_noise"),
    "with_constant": Record(WithConstant, "basis"),
    "tube": Record(Tube, "function support c epsilon nu"),
    # What follows a classifier
    "priors": Record(Priors, "prior lablist"),
    "costs": Record(Costs, "cost lablist"),
    "rejection": Record(Rejection, "level labels"),
    # From MATLAB's files
    "stated_normals": Record(StatedNormals, "mean cov prior roots log_det"),
    "weighted_outputs": Record(WeightedOutputs, "inner weights"),
    "struct": Record(Fields, "items classname", lambda x: (dict(x), x.classname), _struct),
    "unconverted": Record(Unconverted, "name reason fields"),
    # Results
    "sigmoids": Record(Sigmoids, "discriminants"),
    "class_numbers": Record(ClassNumbers, "nlab names kind targets prior cost"),
    "active_labels": Record(ActiveLabels, "labels conf lablist asked mapping=_mapping"),
    "confusion": Record(Confusion, "matrix lablist1 lablist2 ne"),
    "contingency": Record(Contingency, "cells lablist place level groups unlabelled rejected"),
    "importances": Record(Importances, "values std featlab method"),
    "curve": Record(Curve, "error xvalues std apperror appstd names xlabel ylabel title plot n"),
    "pair_errors": Record(
        PairErrors, "error xvalues std apperror appstd names xlabel ylabel title plot n e1 e2"
    ),
    "error_table": Record(
        ErrorTable, "errors classifiers datasets std measure items", _table_fields, _table
    ),
}
