"""The names in PRTools and its add-ons that prpy lacks, each with the nearest thing that it has."""

import dis
from types import FrameType

# On the left what to use, on the right the names that it stands in for.
_NEAREST = {
    # Writing mappings
    "the decorators @fixed, @trainable and @classifier, or prpy.matlab.function for a .m file": (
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
    "mapm": "procm unitm unittm doublem dyadicm argmax argmin argsort sortind copulam",
    "full_output=True, as in testc(d, full_output=True)": "out2 outm",
    "prmemory, though work is done in blocks without it": "getbatch setbatch prbatch prmem",
    # Datasets
    "prdataset": "dataset datasets datasetconv testdatasize reorderdset",
    "cat2dset": "cell2dset",
    "renumlab on each column": "cat2feat",
    "the method to_frame of a Dataset": "dset2cell",
    "getdata(a), which is +a": "double",
    "getsize(a) or a.shape": "size iscomdset is_scalar",
    "getfeatdom": "feattypes",
    "setfeatdom, which checks the values": "testfeatdom",
    "getfeatsize": "getimheight imsize isdataim",
    "getobjsize": "isfeatim",
    "isvaldset": "isvaldfile",
    "addlabels": "addlablist setlablistnames multi_labeling",
    "classsizes": "classuse",
    "findnlab": "findclasses",
    "selclass": "reorderclasses",
    "horzcat or vertcat": "concatm",
    "read_table": "prdata file2dset",
    "prload": "primport prtools4to5",
    "prdatasets for your own copy of PRDatasets, or iris, wine, breast or mnist8": (
        "prdownload pr_download"
    ),
    "gendat": "dps gensubsets gendatv",
    "gendatgauss": "gendatg gendatu genmdat",
    "gencirc": "circle2d",
    # Classifiers
    "svc": "svo svcinfo statssvc",
    "nusvc": "nusvo",
    "pksvc": "pkstatssvc",
    "rbsvc": "rbstatssvc",
    "lkc": "lssvc",
    "dtc": "statsdtc",
    "knnc": "statsknnc fnnc indnn",
    "ldc": "statslinc",
    "naivebc": "statsnbc naivebcc",
    "fisherc": "mlrc",
    "bpxnc": "ffnc drbmc",
    "rbnc": "pr_newrb",
    "kernelc": "mdsc",
    "mclassc": "mclassm",
    "rsscc": "rfishercc",
    "meanc and the other fixed rules": "fixedcc",
    "loso, for objects that come in sets": "bagc bagcc featsetc featsetcc",
    "costm": "matchcost",
    "labeld": "classd nlabeld",
    "regoptc": "getopt_pars nfminbnd ofminbnd rfminbnd",
    # Mappings and evaluation
    "pcam": "pca pcaklm invm",
    "plsr or plsm": "pls_apply pls_prepro pls_train pls_transform",
    "nu_svr": "nu_svro",
    "linearr": "mapsd",
    "cmapm": "vandermondem",
    "som": "gtm",
    "mds": "mds_init",
    "proxm": "compute_kernel prkernel distype",
    "distm": "pdist pdist2",
    "meancov": "prcov",
    "dselproto": "selproto selprotf",
    "prkmeans": "kmeans",
    "hclust": "mat2pr_den pr2mat_den",
    "prcrossval": "crossval",
    "cleval": "clevals",
    "prroc": "roc",
    "mapm with a function of np.linalg": "preig prinv prpinv prrank prsvd",
    # Images
    "prdatafile": "datafile datafiles prdatafiles readdatafile getfiles",
    "prdatafile('nisttrain_cell') and selclass, as under 'In place of prnist' in the guide": (
        "prnist"
    ),
    "getident, on a datafile": "findfiles",
    "save(path, prdataset(datafile))": "createdatafile savedatafile",
    "a chain, as in prdatafile(folder) * im_box * im_resize": (
        "addpreproc addpostproc getpreproc getpostproc setpreproc setpostproc"
    ),
    "isdatafile": "nodatafile",
    "filtim with a function of scipy.ndimage or scikit-image": (
        "dataim datfilt dipbin dipim im_bpropagation im_maxf im_minf"
    ),
    "im_gauss": "datgauss im_gaussf",
    "im_unif": "datunif",
    "im_gray": "col2gray",
    "im_resize": "resizem im_scale",
    "im_moments": "immoments",
    "im_features": "im_measure",
    "im_patch, or data2im and then im2obj or im2feat": "band2obj gendati getwindows",
    "show": "im_dbr image_dbr",
    # Plots and settings
    "scatterd, with the zoom and pan of Matplotlib's window": "scatterdui prcursor inpoly",
    "scatterd or plotc, and then Matplotlib's setp on what they draw": (
        "linecolor linewidth markcols markersize marksize"
    ),
    "plotc": "plotd",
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
_ADD_ONS = {
    "dd_tools'": {
        "@data_description, which does the rest for a score": "dd_message dd_version",
        "isocc or isocset": "is_occ is_ocset",
        "istarget": "getoclab",
        "labeld": "dd_label",
        "dd_roc": "simpleroc roc_hull roc2hit",
        "dd_prc and dd_avprec": "simpleprc roc2prc dd_auprc dd_precisionatk",
        "dd_setfn": "getrocw change_R",
        "dd_fp": "fp_given_fn fn_given_fp",
        "dd_crossval": "dd_looxval",
        "consistent_occ, or 'auto' for a parameter": "dd_gridsearch optim_auc",
        "gendatout": "gendatblockout gendatoutg gendatouts randsph",
        "dd_proxm": "dd_kernel inckernel",
        "incsvdd, which is trained on all objects at once": (
            "inc_add inc_remove inc_setup inc_store svddpath"
        ),
        "svc": "incsvc",
        "adaboostc": "rankboostc",
        "mog_dd": "mog_P mog_init mog_extend mog_update mog_threshold",
        "mcd_gauss_dd": "fastmcd",
        "knndd, which chooses k": "knn_optk",
        "lofrangedd": "locidd",
        "pca_dd": "autoenc_dd",
        "kcenter_dd": "dkcenter_dd",
        "ball_dd": "lpball_dd",
        "dlpdd": "dlpdda dlpsdd",
        "prkmeans": "mykmeans",
        "lpdistm": "lpdist",
        "dissimt": "dissim",
        "multic": "ocmcc",
        "kernelm followed by klms": "kwhiten",
        "plotc or plotm": "plotw plotg gendatgrid makegriddat",
    },
    "DisTools'": {
        "getsig": "signature ispsem ispe_em ispe_dataset",
        "pe_em, whose mapping has the eigenvalues": "getspectrum plotspectrum seleigs",
        "euspace, followed by an ordinary classifier": "pe_nmc pe_parzenc pe_svc pe_libsvc",
        "issym, or d.shape": "issquare discheck",
        "nnerror1 or nnerror2": "nnerror nnerr",
        "seldclass": "selcdat",
        "makemetric": "dspaths",
        "proxm": "proxxm",
    },
    "mil's": {
        "genmil": "bags2mil oc2milset",
        "getbags": "getbaglabs getpositivebags",
        "ispositive": "find_positive",
        "ismilset": "hasmilbags ismillabeled",
        "milproxm": "milesproxm milesvector mil_graphkernel mil_rwkernel mil_spkernel",
        "simple_mil": "spec_mil",
        "miles or misvm": "apr_mil density_mil emdd_mil maxDD_mil milboostc log_DD bagprob",
        "scatterd": "scattermil",
    },
    "PRDatasets'": {
        "prdatasets(name, folder), for your own copy of the set": (
            "pr_dataset biomed glass imox ionosphere kimia mfeat mfeat_fac mfeat_fou mfeat_kar "
            "mfeat_mor mfeat_pix mfeat_zer nist16 nist32 satellite sonar x80"
        ),
    },
}
_ENTRIES = [
    (name, toolbox, advice)
    for toolbox, table in ({"PRTools'": _NEAREST} | _ADD_ONS).items()
    for advice, names in table.items()
    for name in names.split()
]
NEAREST = {name: advice for name, _, advice in _ENTRIES}
_TOOLBOX = {name: toolbox for name, toolbox, _ in _ENTRIES}


def error_for(name: str, caller: FrameType) -> Exception:
    """What to raise when the code in ``caller`` asks prpy for a name that it does not have."""
    example = "the scripts in examples/" if name.startswith("prex_") else None
    if not (advice := NEAREST.get(name, example)):
        return AttributeError(f"module 'prpy' has no attribute {name!r}")
    toolbox = _TOOLBOX.get(name, "PRTools'")
    message = f"prpy does not have {toolbox} {name}. The nearest: {advice}."
    # An import replaces an AttributeError by a message of its own, and hasattr lets any other
    # error through, so the kind has to depend on who asks.
    importing = caller.f_code.co_code[caller.f_lasti] == dis.opmap["IMPORT_FROM"]
    return ImportError(message, name="prpy") if importing else AttributeError(message)
