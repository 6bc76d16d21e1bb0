"""The frame of dd_tools. Other modules take ``one_class`` as the DATA of their descriptions."""

from prpy import *


def one_class(a):
    """With the largest class as the target."""
    return oc_set(a, int(a.labelling.sizes.argmax()) + 1)


PARAMETERS = {gauss_dd: (0.2, 0.3)}
DATA = {gauss_dd: one_class}
