"""PRTools' names that prpy lacks, each with the nearest thing that it has."""

import dis
from types import FrameType

# On the left what to use, on the right the names that it stands in for.
_NEAREST = {
    # Writing mappings
    "the decorators @fixed, @trainable and @classifier": (
        "prmapping mapping mapping_task define_mapping trained_mapping trained_classifier "
        "myfixedmapping mappingtools setmapping_file setmapping_type setsize setsize_in "
        "setsize_out"
    ),
    "@classifier, which checks the data and completes the classes": "allclass cleandset cdats",
    "default values in the signature, under @fixed or @trainable": "setdefaults default shiftargin",
    "the class Mapping, with its kind, size_in and size_out": (
        "mappings getmapping_type getsize_in getsize_out isfixed_cell isgenerator"
    ),
    "parsc(w), which shows what a mapping is made of": (
        "getmapping_file isaffine isclassifier isparallel issequential isstacked"
    ),
    "classc, sigm, or a factor as in 2 * w": "getout_conv setout_conv getscale setscale",
    "prmap(a, w), which is a * w": (
        "map sequential knn_map normal_map parzen_map tree_map stamp_map runcells"
    ),
    "prmap(a, a * u), which trains and applies": "mapex",
    "mapm": "procm unitm unittm doublem dyadicm argmax argmin argsort sortind copulam",
    "full_output=True, as in testc(d, full_output=True)": "out2 outm",
    "prmemory, though work is done in blocks without it": "getbatch setbatch prbatch prmem",
    # Datasets
    "prdataset": "dataset datasets datasetconv testdatasize reorderdset",
    "addlabels with the categories, and then cat2real": "cat2dset cell2dset",
    "renumlab on each column": "cat2feat",
    "the method to_frame of a Dataset": "dset2cell",
    "getdata(a), which is +a": "double",
    "getsize(a) or a.shape": "size iscomdset is_scalar",
    "getfeatdom": "feattypes",
    "setfeatdom, which checks the values": "testfeatdom",
    "getfeatlab": "getfeat findfeatlab",
    "getfeatsize": "getimheight imsize isdataim",
    "getobjsize": "isfeatim",
    "isvaldset": "isvaldfile",
    "misval, or np.isnan(+a)": "ismisval",
    "addlabels": "addlablist setlablistnames multi_labeling",
    "classsizes": "classuse",
    "findnlab": "findclasses",
    "selclass": "reorderclasses",
    "renumlab": "matchlablist",
    "horzcat or vertcat": "concatm",
    "read_table": "prdata file2dset",
    "prload": "primport prtools4to5",
    "iris, wine, breast or mnist8, or prload for a file of your own": (
        "prdatasets prdownload pr_download"
    ),
    "gendat": "dps gensubsets genclass gendatv",
    "gendatgauss": "gendatg gendatu genmdat",
    "gendatm": "gendatmm",
    "gencirc": "circle2d",
    # Classifiers
    "svc": "svo svcinfo statssvc",
    "nusvc": "nusvo nulibsvc",
    "pksvc": "pklibsvc pkstatssvc",
    "rbsvc": "rblibsvc rbstatssvc",
    "lkc": "lssvc",
    "dtc": "statsdtc",
    "knnc": "statsknnc fnnc indnn",
    "ldc": "statslinc",
    "naivebc": "statsnbc naivebcc",
    "logregc": "logmlc",
    "fisherc": "mlrc",
    "bpxnc": "ffnc drbmc",
    "rbnc": "pr_newrb",
    "kernelc": "fdsc mdsc",
    "mclassc": "mclassm",
    "rsscc": "rfishercc",
    "medianc": "perc",
    "meanc and the other fixed rules": "fixedcc",
    "stacked, followed by a classifier that is trained on its outputs": "traincc dcsc",
    "loso, for objects that come in sets": "bagc bagcc featsetc featsetcc",
    "rethreshold": "shiftop",
    "costm": "matchcost",
    "labeld": "classd nlabeld",
    "regoptc": "modselc getopt_pars nfminbnd ofminbnd rfminbnd",
    # Mappings and evaluation
    "pcam": "pca pcaklm reducm invm",
    "plsr": "plsm pls_apply pls_prepro pls_train pls_transform",
    "nu_svr": "nu_svro",
    "linearr": "mapsd",
    "cmapm": "vandermondem",
    "som": "gtm",
    "mds": "mds_init mds_stress",
    "proxm": "compute_kernel prkernel userkernel distype disnorm",
    "distm": "pdist pdist2",
    "meancov": "prcov",
    "featsel": "featselv",
    "dselproto": "selproto selprotf",
    "prkmeans": "kmeans",
    "hclust": "mat2pr_den pr2mat_den",
    "prcrossval": "crossval",
    "cleval": "clevals",
    "prroc": "roc",
    "testc": "testn",
    "confmat": "labcmp nlabcmp",
    "mapm with a function of np.linalg": "preig prinv prpinv prrank prsvd issym",
    # Images
    "prdatafile": "datafile datafiles prdatafiles readdatafile getfiles",
    "prdatafile('nisttrain_cell') and selclass, as under 'In place of prnist' in the guide": (
        "prnist"
    ),
    "getident, on a datafile": "filenames findfiles",
    "save(path, prdataset(datafile))": "createdatafile savedatafile",
    "a chain, as in prdatafile(folder) * im_box * im_resize": (
        "addpreproc addpostproc getpreproc getpostproc setpreproc setpostproc"
    ),
    "isdatafile": "nodatafile",
    "filtim with a function of scipy.ndimage or scikit-image": (
        "dataim datfilt dipbin dipim im_bpropagation im_fft im_hist_equalize im_label im_maxf "
        "im_minf im_select_blob"
    ),
    "filtm with np.histogram": "histm im_hist",
    "im_gauss": "datgauss im_gaussf",
    "im_unif": "datunif",
    "im_gray": "col2gray",
    "im_resize": "resizem im_scale",
    "im_norm": "im_stretch",
    "im_moments": "immoments",
    "im_features": "im_measure",
    "data2im, and then im2obj or im2feat": (
        "band2obj feat2obj obj2feat im_patch gendati getwindows"
    ),
    "classim": "labelim",
    "show": "im_dbr image_dbr",
    # Plots and settings
    "scatterd, with the zoom and pan of Matplotlib's window": "scatterdui prcursor inpoly",
    "scatterd or plotc, and then Matplotlib's setp on what they draw": (
        "linecolor linewidth markcols markersize marksize"
    ),
    "plotc": "plotd",
    "plotf": "ploto",
    "prplotsom": "plotsom plotgtm",
    "prwaitbar": "prwaitbarinit prwaitbarnext prwaitbaronce",
    "prprogress": "closemess prtrace",
    "prtime": "overtime",
    "prwaitbar, prwarning, prtime and gridsize": "prglobal",
    "prpy.__version__": "prversion prtver getversion",
    "nothing, as it is a tool for PRTools' own upkeep; help(prpy) lists what there is": (
        "arrfit boltzpm callername checktoolbox diplibwarn isoctave makeqld pls_updstruct prforum "
        "prnewline prnews prrmpath prtest prtestc prtestf prtools_mod statscheck struct_octave "
        "typp updstruct use_old_mapping_times"
    ),
}
NEAREST = {name: advice for advice, names in _NEAREST.items() for name in names.split()}


def error_for(name: str, caller: FrameType) -> Exception:
    """What to raise when the code in ``caller`` asks prpy for a name that it does not have."""
    example = "the scripts in examples/" if name.startswith("prex_") else None
    if not (advice := NEAREST.get(name, example)):
        return AttributeError(f"module 'prpy' has no attribute {name!r}")
    message = f"prpy does not have PRTools' {name}. The nearest: {advice}."
    # An import replaces an AttributeError by a message of its own, and hasattr lets any other
    # error through, so the kind has to depend on who asks.
    importing = caller.f_code.co_code[caller.f_lasti] == dis.opmap["IMPORT_FROM"]
    return ImportError(message, name="prpy") if importing else AttributeError(message)
