"""``dcsc``, with its classifiers and their competence on each object of its training set."""

from prpy.combine.candidates import on_all_features
from prpy.combine.dynamic_selection import DynamicSelection
from prpy.core.composites import SideBySide
from prpy.core.dataset import Dataset
from prpy.core.mapping import Mapping
from prpy.core.names import NO_NAMES
from prpy.io.matlab.mappings.leaves import Leaf, trained_from
from prpy.io.matlab.mappings.parameters import ANY, feature_names_of, finite, stated_size, unusable
from prpy.io.matlab.mappings.registry import BUILDERS, builder
from prpy.io.matlab.values import Fields

_NEIGHBOURS = 20  # which PRTools uses whatever number it has stored


@builder("dcsc")
def _dcsc(fields: Fields, is_first: bool) -> Mapping:
    data, inputs = fields["data"], stated_size(fields, "size_in")
    x = finite(data["TrainSet"], "objects", ANY, inputs)
    # PRTools takes the members one by one, and skips what their stack does to its outputs.
    stack = BUILDERS[data["BaseClassf"]["mapping_file"]](data["BaseClassf"], False)
    if not isinstance(stack, SideBySide) or stack.kind != "trained" or stack.size_in != inputs:
        raise unusable("it has no trained classifiers side by side for its features")
    members = tuple(on_all_features(stack, objects := Dataset(x)))
    if {w.size_out for w in members} != {outputs := stated_size(fields, "size_out")}:
        raise unusable("its classifiers do not each give an output to each class")
    competences = finite(data["ClassTrain"], "competences", len(x), len(members))
    model = DynamicSelection(members, objects, competences, min(_NEIGHBOURS, len(x)), NO_NAMES)
    built = Leaf(model, feature_names_of(data["TrainSet"]), classifies=True, outputs=outputs)
    return trained_from(built, fields, is_first)
