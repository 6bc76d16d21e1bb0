"""Multiple instance learning: find the zeros, knowing only which bags of digits hold one.

A bag has five handwritten digits, and is positive if one of them is a 0. No classifier sees the
label of a single digit. MILES selects the instances that matter, and those with the highest
weights turn out to be zeros.
"""

import matplotlib.pyplot as plt
import numpy as np

from prpy import *

randreset()
digits, _ = gendat(mnist8(), 3000)
digits = digits[np.random.default_rng(1).permutation(len(digits))]
known = genmil(digits, 0, np.arange(len(digits)) // 5)
a = genmil(known, getbags(known, full_output=True).lab)  # each digit gets the label of its bag
train, test = gendatmil(a, [100, 100])

width = np.sqrt(np.var(+train, axis=0).sum())
recipes = {
    "Mean of the bag": milvector * pcam(20) * ldc,
    "Simple MIL": simple_mil("presence", pcam(20) * ldc),
    "Citation-kNN": citation_mil(k=5, citerank=5, ktype="meanmin"),
    "MILES": miles(0.05, "r", width),
}
w = train * [setname(u, name) for name, u in recipes.items()]
areas = [dd_auc(milroc(test, one * classc)) for one in w]
for name, area in zip(recipes, areas, strict=True):
    print(f"{name}: AUC {area:.3f} on {len(bagsizes(test))} bags")

chosen = w[-1].support[np.argsort(-w[-1].weights)[:4]]
figure, (left, right) = plt.subplots(1, 2, figsize=(10, 4.6), layout="constrained")
plotroc(w, test, getclassi(test, "positive"), ax=left)
show(train[chosen], 2, ax=right)
right.set_title("The instances with the highest weights in MILES")
showfigs()
