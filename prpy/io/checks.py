"""What is checked of each record that is built from a file.

Compiled code follows indices without looking, and NumPy reads a negative one from the end. So a
class that holds indices, or whose arrays reach a kernel, declares its shapes here.
"""

from itertools import pairwise

import numpy as np

from prpy.active.beliefs import TemperedNormals
from prpy.active.extension import NearbyConfidences
from prpy.classify.expansions import ComparedObjects, Expansion, KernelColumns
from prpy.classify.gram import NamedKernel
from prpy.classify.groves import BoostedTrees, Forest
from prpy.classify.machines import CalibratedMachine
from prpy.classify.multiclass import AgainstEach, AgainstTheRest
from prpy.classify.naive import FeatureProduct, Histograms
from prpy.classify.neighbours import NeighbourVotes
from prpy.classify.network import Network
from prpy.classify.pairwise import CoupledPairs
from prpy.classify.sigmoid import Hyperplane
from prpy.classify.support import SupportVectors
from prpy.classify.trees import Trees
from prpy.classify.voted import Stages, VotedPerceptrons
from prpy.cluster.assigning import LinkedClusters
from prpy.combine.boosting import Boosted
from prpy.core.clustering import Clustering
from prpy.core.labelling import Labelling
from prpy.core.trained import Trained
from prpy.io.shapes import Checker, Shapes, within
from prpy.regress.kernel import KernelFit, WithConstant
from prpy.regress.local import KernelMeans, NeighbourMeans
from prpy.transform.affine import Affine
from prpy.transform.classical import ClassicalScaling
from prpy.transform.densities import ClassDensities, NeighbourDensity, TotalDensity
from prpy.transform.features import Monomials, Selection
from prpy.transform.interpolation import Interpolation
from prpy.transform.low_rank import LowRank, LowRankNormals, SpannedNormals
from prpy.transform.mds import Layout
from prpy.transform.missing import Imputation
from prpy.transform.normal import NormalDensities
from prpy.transform.parzen import KernelDensity
from prpy.transform.projection import Projection
from prpy.transform.proximity import Proximities
from prpy.transform.scaling import Scaling
from prpy.transform.som import Neurons
from prpy.transform.span import Span


def _fits_its_model(w: Trained) -> bool:
    classes = w.size_out if w.cost is None else len(w.cost)
    CHECKER.fit(w.model, {"K": w.size_in, "C": classes if w.columns is None else len(w.columns)})
    if w.columns is not None and not (within(w.columns, classes) and _are_distinct(w.columns)):
        return False
    if w.cost is not None and w.cost.shape[1] != w.size_out:
        return False
    # Nothing held the names of other mappings, such as a user's own, to their width.
    named = not w.classifies or len(w.labels) in (0, w.size_out)
    return len(w.labels_in) in (0, w.size_in) and named


def _are_distinct(indices: np.ndarray) -> bool:
    return len(np.unique(indices)) == len(indices)


def _are_trees(trees: Trees) -> bool:
    """Whether each node is a root or comes after its one parent, and each leaf has outputs."""
    count, splits = len(trees.child), np.flatnonzero(trees.feature >= 0)
    left = trees.child[splits].astype(np.int64)
    if not within(trees.child[trees.feature < 0], len(trees.outputs)):
        return False
    if not count or not np.all((splits < left) & (left < count - 1)):
        return False
    reached = np.zeros(count, bool)
    reached[trees.roots] = reached[left] = reached[left + 1] = True
    return bool(reached.all()) and len(trees.roots) + 2 * len(left) == count


def _points_to_prototypes(labc: Clustering) -> bool:
    labelled = labc.labelling is None or len(labc.labelling.nlab) == len(labc)
    if not labelled or labc.ndim > 2 or not within(labc, len(labc)):
        return False
    return not labc.size or all(np.array_equal(level[level], level) for level in labc.levels)


def _has_a_name_for_each_class(labelling: Labelling) -> bool:
    count, per_class = len(labelling.names), (labelling.prior, labelling.cost)
    widths = [len(one) for one in per_class if one is not None]
    widths += [] if labelling.targets is None else [labelling.targets.shape[1]]
    return within(labelling.nlab, count + 1) and set(widths) <= {count}


def _sizes_add_up(model: NeighbourVotes | LinkedClusters) -> bool:
    return bool(model.sizes.sum() == len(model.objects))


def _has_a_covariance_for_each(normals: NormalDensities) -> bool:
    count, width = normals.mean.shape
    return len(normals.cov) in (1, count) and normals.cov.shape[2:] in ((), (width,))


def _has_a_bias_for_each(expansion: Expansion) -> bool:
    return np.size(expansion.bias) in (1, *expansion.weights.shape[1:])


def _layers_connect(network: Network) -> bool:
    return all(len(after) == before.shape[1] + 1 for before, after in pairwise(network.layers))


def _pairs_are_classes(model: AgainstEach) -> bool:
    return all(within(pair, None) for pair in model.pairs)


CHECKER: Checker = Checker(
    {
        Trained: Shapes("columns[c] cost[_,_]", _fits_its_model),
        Labelling: Shapes("nlab[m] targets[m,_] prior[_] cost[_,_]", _has_a_name_for_each_class),
        Clustering: Shapes("", _points_to_prototypes),
        # Transforms and densities
        Affine: Shapes(
            "rot[K,...] offset[C?]", lambda x: np.size(x.offset) in (1, x.rot.shape[-1])
        ),
        Scaling: Shapes("centre[K?] scale[K?]"),
        Projection: Shapes("rot[K,C] centre[K?]"),
        ClassicalScaling: Shapes("rot[K,C] centre[K]"),
        Imputation: Shapes("selected[C]<K fill[C]"),
        Selection: Shapes("selected[C]<K"),
        Monomials: Shapes("powers[C,K]"),
        Proximities: Shapes("objects[C,K] weights[K?]"),
        Interpolation: Shapes("objects[m,K] v[m,C]"),
        Layout: Shapes("y[K,C] j[_]<K"),
        Neurons: Shapes("neurons[C,K]"),
        NormalDensities: Shapes("mean[C,K] cov[_,K,...] prior[C]", _has_a_covariance_for_each),
        Span: Shapes("origin[K] features[f]<K scale[f] axes[f,_]"),
        LowRank: Shapes("scale[K] axes[K,n] variances[n]"),
        LowRankNormals: Shapes("mean[C,K] factors(K,_) prior[C]"),
        SpannedNormals: Shapes("span(K,_) densities(_,C) mean[C,K]"),
        ClassDensities: Shapes("parts(K,_) prior[C]", lambda x: len(x.parts) == len(x.prior)),
        TotalDensity: Shapes("classes(K,_)"),
        NeighbourDensity: Shapes("objects[m,K] origin[K?] spreads[K?] 1<=k[]<m+1"),
        KernelDensity: Shapes("objects[m,K] weights[m] widths[K]"),
        FeatureProduct: Shapes("features[_]<K", lambda x: len(x.features) == len(x.densities)),
        Histograms: Shapes(
            "features[f]<K low[f] span[f] log_densities[f,n,C] log_prior[C] 1<=n[]<n+1"
        ),
        # Trees
        Trees: Shapes(
            "-1<=feature[n]<K threshold[n] child[n]<_ outputs[_,C] roots[_]<n", _are_trees
        ),
        Forest: Shapes("trees(K,C)"),
        BoostedTrees: Shapes("trees(K,C) start[C]"),
        # Neighbours
        NeighbourVotes: Shapes(
            "objects[m,K] sizes[C]<m+1 1<=k[]<m+1 memberships[m,C] groups[m]<m+1", _sizes_add_up
        ),
        NeighbourMeans: Shapes("objects[m,K] targets[m,C] 1<=k[]<m+1"),
        KernelMeans: Shapes("objects[m,K] targets[m,C]"),
        LinkedClusters: Shapes("objects[m,K] 1<=sizes[C]<m+1", _sizes_add_up),
        NearbyConfidences: Shapes("metric(K,d) objects[m,d] confidences[m,C] normals(d,C)"),
        TemperedNormals: Shapes("columns[_]", lambda x: within(x.columns, x.count)),
        # Perceptrons and networks
        Hyperplane: Shapes("normal[K,...] point[K?] level[C?]"),
        Stages: Shapes("objects[m,K+1] mistakes[n]<m signs[n] lifetimes[n]<_"),
        VotedPerceptrons: Shapes("stages(K,_)"),
        Network: Shapes("scaling(K,_) centres[_,K]", _layers_connect),
        # Kernel machines
        NamedKernel: Shapes("objects[C,K]"),
        ComparedObjects: Shapes("objects[C,K]"),
        KernelColumns: Shapes("", lambda x: type(x.columns) is slice or within(x.columns, None)),
        WithConstant: Shapes("basis(K+1,C)"),
        Expansion: Shapes("centre[K?] weights[m,...] basis(K,m)", _has_a_bias_for_each),
        SupportVectors: Shapes("discriminants(K,_)"),
        CoupledPairs: Shapes("discriminants(K,_) 1<=count[]<C+1"),
        CalibratedMachine: Shapes("discriminants(K,_)"),
        KernelFit: Shapes("function(K,_)"),
        # Several models
        AgainstTheRest: Shapes("models(K,_)"),
        AgainstEach: Shapes("rest(K,C)", _pairs_are_classes),
        Boosted: Shapes("columns[C]", lambda x: within(x.columns, len(x.combined.labels))),
    }
)
