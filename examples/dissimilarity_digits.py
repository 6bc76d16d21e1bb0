"""Digits that are known only by their dissimilarities.

The Minkowski distance with p = 0.5 is not Euclidean, so its embedding has negative axes. The
nearest neighbour rule needs many prototypes. A linear classifier that takes the dissimilarities
to them as features does as well with far fewer.
"""

import matplotlib.pyplot as plt
import numpy as np

from prpy import *

randreset()
digits = setprior(selclass(mnist8()[:1500], [4, 6, 9]), 0)  # class numbers: the digits 3, 5 and 8
d = lpdistm(digits, 0.5)
embedding = d * pe_em
print(f"Signature {getsig(embedding)}, negative eigenfraction {nef(embedding):.2f}")

# The prototypes are chosen anew in each fold, among its training objects.
counts = [3, 6, 12, 25, 50, 100]
rules = [knndc(1), ldc]
errors = [crossvald(d, [protselfd("meandist", k) * u for k in counts], 5, rng=1) for u in rules]
by_prototypes = Curve(
    errors, counts, names=rules, xlabel="Number of prototypes", title="5-fold", plot="semilogx"
)
print(by_prototypes)
learners = [knndc(1), parzenddc, setname(pe_em(0.5) * ldc, "LDA in the embedding")]
by_size = clevald(d, learners, [3, 5, 10, 20, 50, 100], None, 5)
by_size.apperror = None

plt.figure(figsize=(11, 8), layout="constrained")
plt.subplot(2, 2, 1)
spectrum = np.sort(embedding.eigenvalues)[::-1]
plt.plot(spectrum / spectrum[0], ".", markersize=3)
plt.axhline(0, color="gray", linewidth=0.5)
plt.yscale("symlog", linthresh=1e-3)
plt.xlabel("Rank")
plt.ylabel("Share of the largest")
plt.title("Eigenvalues of the embedding")
plt.subplot(2, 2, 2)
scatterd(d * embedding[:, :2], "legend")
plt.title("The first two positive axes")
plt.subplot(2, 2, 3)
plote(by_prototypes)
plt.title("Cross-validation with selected prototypes")
plt.subplot(2, 2, 4)
plote(by_size)
plt.title("Learning curves")
showfigs()
