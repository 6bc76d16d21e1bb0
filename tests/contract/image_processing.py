from prpy import *
from tests.contract.images import BLOCKS, COLOUR, PIXELS

PARAMETERS = {
    histm: (4,),
    im_fft: (["abs", "fftshift", "log1p"],),
    im_hist: ([0.1, 0.4, 0.5],),
    im_label: (1, 2, 20),
    im_patch: ([2, 3], 4, "rand"),
    im_stretch: (10, 80, -1, 1),
}
DATA = {im_patch: COLOUR, im_select_blob: BLOCKS, labelim: setlabels(PIXELS, +PIXELS[:, 0] > 0.5)}
