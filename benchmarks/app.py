"""How long the page of prpy app takes to follow a change, on a table of 14,000 x 54.

Each time runs from the click in headless Chromium until the page is redrawn.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from timing import header, print_setup, row

from prpy.workbench.study.examples import cell_frame

sys.path.append(str(Path(__file__).parents[1]))
from tests.workbench.browser import Workbench, chromium, running_app


def timed(app: Workbench, action: Callable[[], object]) -> float:
    app.page.wait_for_timeout(300)
    started = time.perf_counter()
    with app.redrawing():
        action()
    return time.perf_counter() - started


def choosing(app: Workbench, label: str, option: str) -> float:
    app.field(label).click()
    return timed(app, app.page.get_by_role("option", name=option, exact=True).click)


def pressing(app: Workbench, role: str, name: str) -> float:
    return timed(app, app.page.get_by_role(role, name=name).click)


def training(app: Workbench) -> float:
    return timed(app, app.train)


def report(title: str, times: list[float]) -> None:
    row(title, median(times), max(times))


def measure(app: Workbench, path: Path) -> None:
    header("Change", "Median", "Slowest")
    upload = partial(app.page.locator("input[type=file]").first.set_input_files, path)
    report("Upload and read", [timed(app, upload)])
    classes = ["2DG vs the rest", "Control vs the rest", "All classes"]
    report("Another task", [choosing(app, "Tell apart", option) for option in classes])
    app.unfold("Classes of unequal size")
    app.choose(tuning := "Tune the thresholds for", "Balanced accuracy")
    report("Train a tuned forest", [training(app)])
    new = ["Macro F1", "Class shares, without a search", "None"]
    report("Another tuning metric", [choosing(app, tuning, option) for option in new])
    report("Back to an earlier result", [choosing(app, tuning, option) for option in new])
    tabs = ["Features", "Settings", "Download", "Table", "Compare", "History", "Result"]
    report("Another tab", [pressing(app, "tab", name) for name in tabs])
    app.unfold("Fonts and size of the figures")
    sizes = [partial(app.type, "Axis font size", str(size)) for size in range(12, 17)]
    report("Font size", [timed(app, larger) for larger in sizes])
    app.choose("Example", "iris")
    report("Train a tuned forest on iris", [training(app)])
    app.unfold("Further tests, and the seed")
    app.type("Permutations for a p-value", "100000")
    app.press("Train and test")
    report("Stop", [pressing(app, "button", "Stop")])


print_setup()
with tempfile.TemporaryDirectory() as folder, running_app() as address, chromium() as browser:
    cell_frame(14_000).to_csv(table := Path(folder, "cells.csv"), index=False)
    measure(Workbench(browser, address), table)
