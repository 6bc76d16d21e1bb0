import pytest

from prpy import *
from tests.cluster.test_rare import blobs, finds


@pytest.mark.parametrize("method", [prkmeans, emclust], ids=repr)
@pytest.mark.parametrize("groups", [[(1, 1000)], [(10, 300), (3, 300)]], ids=str)
def test_starts_from_a_sample_keep_rare_groups(method, groups):
    for seed in range(4):
        x, truth = blobs(10_000, groups, seed)
        assert finds(method(x, k=5 + len(groups), rng=seed), truth)
