"""``rsscc`` as PRTools stored it up to 5.2. Later it is a stack of classifiers."""

from prpy.core.chains import Sequential
from prpy.core.mapping import Mapping
from prpy.core.names import NO_NAMES
from prpy.core.trained import Trained
from prpy.io.matlab.mappings.compositions import node_from
from prpy.io.matlab.mappings.parameters import finite, indices, stated_size
from prpy.io.matlab.mappings.registry import builder
from prpy.io.matlab.values import Fields, vector_of
from prpy.transform.column_selection import Selection


@builder("rsscc")
def _rsscc(fields: Fields, is_first: bool) -> Mapping:
    """Classifiers in parallel, and a row of features for each."""
    members, subsets = fields["data"]
    members = node_from(members, is_first=False)
    inputs = stated_size(fields, "size_in")
    chosen = finite(vector_of(subsets), "feature subsets", members.size_in)
    model = Selection(indices(chosen, "a feature", inputs), NO_NAMES)
    selection = Trained(model, "rsscc", "", inputs, len(chosen), NO_NAMES, NO_NAMES)
    return Sequential([selection, members])
