"""How often the default study's 95% interval misleads, on tables in which the dishes differ.

Each table has two classes and 8 features, with 20 to 40 cells in a dish. Each dish shifts every
feature, by 0.3 or 1 standard deviations. The treatment does nothing, or shifts one feature by 2.
The truth is the balanced accuracy of the study's model on 400 new dishes. Pass a number of tables
for each row; it is 50 by default.
"""

import io
import sys

import numpy as np
import pandas as pd
from timing import header, row

from prpy import labeld
from prpy.workbench.study import Study, open_table, run_study

FEATURES = [f"x{number}" for number in range(8)]
EFFECT = 2.0


def cells(per_class: int, spread: float, effect: float, rng: np.random.Generator) -> pd.DataFrame:
    dish = np.repeat(np.arange(2 * per_class), rng.integers(20, 41, 2 * per_class))
    x = rng.normal(size=(len(dish), 8)) + spread * rng.normal(size=(2 * per_class, 8))[dish]
    x[:, 0] += effect * (dish % 2)
    treatment = np.array(["control", "drug"])[dish % 2]
    return pd.DataFrame(x, columns=FEATURES).assign(dish=dish, treatment=treatment)


def one_table(per_class: int, effect: float, seed: int, **choices: str) -> tuple[bool, bool]:
    """Whether the interval lies above chance, and whether it holds the truth."""
    rng, spread = np.random.default_rng([per_class, seed]), (0.3, 1.0)[seed % 2]
    text = cells(per_class, spread, effect, rng).to_csv(index=False)
    result = run_study(open_table(io.BytesIO(text.encode())), Study(shuffles=0, **choices))
    _, low, high = result.score("balanced_accuracy")
    new = cells(200, spread, effect, rng)
    is_right = new[list(result.features)] * result.model * labeld == new["treatment"]
    return low > 0.5, low <= is_right.groupby(new["treatment"]).mean().mean() <= high


def main(count: int) -> None:
    header("Dishes per class", "False alarms", "Split by rows", "Effect found", "Truth covered")
    for per_class in (2, 3, 5, 12, 40):
        null, by_rows, real = (
            np.mean([one_table(per_class, effect, seed, **choices) for seed in range(count)], 0)
            for effect, choices in ((0, {}), (0, {"groups": "none"}), (EFFECT, {}))
        )
        row(str(per_class), *(f"{share:.0%}" for share in (null[0], by_rows[0], *real)))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 50)
