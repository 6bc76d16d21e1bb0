import numpy as np

from prpy import *

COLOUR = im2obj(np.random.default_rng(0).random((6, 7, 5, 3)))
PIXELS = im2feat(np.random.default_rng(0).random((3, 7, 5)))
BLOCKS = im2obj(np.pad(np.ones((4, 3, 5)), ((0, 0), (1, 2), (2, 0))))


PARAMETERS = {
    bandsel: ([2, 0],),
    data2im: ([3, 1],),
    filtim: ("sqrt",),
    histm: (4,),
    im_bdilation: (2, -1, 1),
    im_berosion: (2, 1, 0),
    im_box: (1, 0),
    im_center: (1,),
    im_features: (None, ["Area", "Perimeter"]),
    im_fft: (["abs", "fftshift", "log1p"],),
    im_fill_norm: (5, 0),
    im_gauss: (0.7, 1.5, "full"),
    im_gray: ([1, 2, 3],),
    im_harris: (3, 1),
    im_hist: ([0.1, 0.4, 0.5],),
    im_label: (1, 2, 20),
    im_moments: ("zernike", 4),
    im_patch: ([2, 3], 4, "rand"),
    im_profile: (3, 5),
    im_resize: ([5, 11], "bicubic"),
    im_rotate: (0.4,),
    im_skel_meas: (["end", "branch"],),
    im_stat: (["median", "row_std"],),
    im_stretch: (10, 80, -1, 1),
    im_threshold: ("hysteresis", [0.2, 0.6], 1),
    im_unif: (2, 3, "valid"),
    selectim: (1,),
    spatm: (2,),
}
DATA = (
    dict.fromkeys([bandsel, selectim, im_gray, im_patch, data2im], COLOUR)
    | dict.fromkeys([im_box, im_center, im_select_blob], BLOCKS)
    | dict.fromkeys([classim, spatm], PIXELS)
    | {labelim: setlabels(PIXELS, +PIXELS[:, 0] > 0.5)}
)
