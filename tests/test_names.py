"""The names that public PRTools scripts use exist, and the others lead to the nearest one."""

import re

import pytest

import prpy
from prpy.matlab.missing_routines import NEAREST

# Every routine that 404 scripts in 24 public repositories call, but for those that are replaced.
IN_USE = """
adaboostc baggingc bandsel bpxnc circles3d classc cleval clevalf confmat data2im datasetm delfigs
distm dtc feateval featsel featselb featself featseli featsellr featselm featselp filtim fisherc
fisherm gauss gaussm gendat gendatb gendatc gendatd gendatgauss gendath gendatk gendatp gendats
gendatw genlab getdata getlab getlabels getlablist getname getnlab getprior gettargets gridsize
im2obj im_box im_center im_features im_fill_norm im_gauss im_harris im_mean im_moments im_profile
im_resize im_rotate im_skel_meas im_stat im_threshold im_unif invsigm isdatafile isdataset islabtype
ismapping isobjim istrained isvaldset klldc klm knnc knnm labeld ldc libsvc linearr lines5d lkc lmnc
loglc maxc mds mds_cs meanc medianc minc naivebc neurc nmc nmsc normm onec parallel parsc parzenc
parzendc parzenm parzenml pcam pcldc perlc plotc plote plotf plotm polyc prcrossval prdatafile
prdataset prload prmemory prodc proxm prprogress prroc prtime prwaitbar prwarning qdc quadrc
randomforestc rbnc remoutl rnnc rsscc scalem scatterd scatterr seldat setdat setfeatdom setfeatlab
setfeatsize setlabels setlablist setname setprior show showfigs stumpc svc testc testd treec udc
votec vpc weakc wvotec
"""
REPLACED = "mapping_task define_mapping setdefaults shiftargin prmapping scatterdui"


def test_every_name_in_use_exists():
    assert set(IN_USE.split()) - set(prpy.__all__) == set()
    assert set(REPLACED.split()) <= NEAREST.keys()


def test_the_advice_is_for_absent_names_and_names_present_ones():
    assert NEAREST.keys() & vars(prpy).keys() == set()
    present = {*prpy.__all__, "prpy"}
    assert [text for text in NEAREST.values() if not present & {*re.findall(r"\w+", text)}] == []


@pytest.mark.parametrize(
    ("name", "nearest"), [("statsdtc", "dtc"), ("mykmeans", "prkmeans"), ("prex_som", "examples/")]
)
def test_an_absent_name_leads_to_the_nearest(name, nearest):
    with pytest.raises(AttributeError, match=f"{name}. The nearest: .*{nearest}"):
        getattr(prpy, name)
    with pytest.raises(ImportError, match=f"{name}. The nearest: .*{nearest}"):
        exec(f"from prpy import ldc, {name}", {})
    assert not hasattr(prpy, name)


def test_other_names_fail_as_in_any_module():
    with pytest.raises(AttributeError, match="module 'prpy' has no attribute 'banana'"):
        _ = prpy.banana
    with pytest.raises(ImportError, match="cannot import name 'banana'"):
        exec("from prpy import banana", {})
