"""One-class classification: find malignant tumours, having seen only benign ones.

Three data descriptions are trained on the benign cases of the Wisconsin breast cancer data. The
left panel shows their boundaries when they get two features. The curves are for all 30.
"""

import matplotlib.pyplot as plt

from prpy import *

randreset()
a = breast()
train, test = gendat(oc_set(a, "benign"), 0.5)
benign = target_class(train)

recipes = [
    setname(scalem("variance") * u, getname(u)) for u in [gauss_dd, knndd(0.1, 5), svdd(0.1, 8)]
]
w = benign * recipes
areas = test * w * dd_auc
for one, area in zip(w, areas, strict=True):
    rejected, accepted = dd_error(test, one)
    print(
        f"{getname(one)}: AUC {area:.3f}, {rejected:.0%} of the benign cases rejected, "
        f"{accepted:.0%} of the malignant ones accepted"
    )

figure, (left, middle, right) = plt.subplots(1, 3, figsize=(14, 4.6), layout="constrained")
shown = [1, 20]  # the mean texture and the worst radius
scatterd(test[:, shown], ax=left)
plotc(benign[:, shown] * recipes, ax=left)
left.set_title("Test cases, and the boundaries")
plotroc(w, test, ax=middle)
plotroc(test * w * dd_prc, ax=right)
showfigs()
