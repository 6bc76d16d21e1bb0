"""Rows and cells that are no data."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prpy import *
from tests.io.tables import book_of, read, saved

NAMES = "name,mass,size,kind\n"


def values(n=12, seed=0):
    return np.random.default_rng(seed).normal([50, 7], [5, 2], (n, 2)).round(2)


def body(x, start=0):
    return "".join(f"s{i},{p},{q},{'ab'[i % 2]}\n" for i, (p, q) in enumerate(x, start))


def row(name, numbers, kind="", digits=2):
    return f"{name},{numbers[0]:.{digits}f},{numbers[1]:.{digits}f},{kind}\n"


def in_each_format(text):
    def cell(text):
        try:
            return float(text)
        except ValueError:
            return text or None

    yield read(text, "kind")
    yield read(text.replace(",", ";").replace(".", ","), "kind")
    rows = [list(map(cell, line.split(","))) for line in text.splitlines()]
    if len(rows) < 1000:
        yield read_table(saved(book_of(rows)), "kind")


def check(text, x):
    for a in in_each_format(text):
        assert a.featlab.tolist() == ["mass", "size"]
        np.testing.assert_array_equal(+a, x)
        assert a.lablist.tolist() == ["a", "b"]
        assert set(a.labellings) == {"default"}


CLOSINGS = {
    "flowjo": lambda x: row("Mean", x.mean(0), digits=1) + row("SD", x.std(0, ddof=1)),
    "stale": lambda x: row("Mean", [1, 2]) + row("SD", [3, 4]),
    "extremes": lambda x: row("min", x.min(0)) + row("max", x.max(0)),
    "total": lambda x: row("Total:", x.sum(0)),
    "apart": lambda x: "\n" + row("Average", x.mean(0)) + row("St Dev", x.std(0)),
    "in the last column": lambda x: row("", x.mean(0), "Mean"),
    "unlabelled sums": lambda x: row("", x.sum(0)),
    "sums in another language": lambda x: row("Yhteensä", x.sum(0)),
    "unlabelled means": lambda x: row("", x.mean(0), digits=7) + row("", x.std(0), digits=7),
    "one sum": lambda x: f",,{x[:, 1].sum():.2f},\n",
    "Excel's names": lambda x: row("AVERAGE", x.mean(0)) + row("STDEV.S", x.std(0, ddof=1)),
    "further statistics": lambda x: row("Mean", x.mean(0)) + row("95% CI", [1, 2]) + "\np,0.03,,\n",
    "count first": lambda x: row("count", [len(x)] * 2) + row("mean", x.mean(0)) + row("25%", x[0]),
    "plus or minus": lambda x: "Mean ± SD,{:.2f} ± 5.1,{:.2f} ± 1.9,\n".format(*x.mean(0)),
    "named classes": lambda x: row("Mean a", x[::2].mean(0)) + row("b mean", x[1::2].mean(0)),
    "by class": lambda x: row("Mean", x[::2].mean(0), "a") + row("Mean", x[1::2].mean(0), "b"),
    "more below": lambda x: row("Total", x.sum(0)) + "\nfold change,2.5,,\nCity,,,Rate\n",
    "pivot table": lambda x: "\n" + row("a", x[::2].mean(0)) + row("b", x[1::2].mean(0)),
    "with its own header": lambda x: "\n,mass,size,kind\n" + row("Median", np.median(x, 0)),
}


@pytest.mark.parametrize("n", [12, 300, 5000])
@pytest.mark.parametrize("name", CLOSINGS)
def test_closing_summaries_are_no_objects(name, n):
    x = values(n)
    check(NAMES + body(x) + CLOSINGS[name](x), x)


@pytest.mark.parametrize("numbered", [True, False])
def test_imagej(numbered):
    x = values()
    rows = [f"{i},cell,{p},{q}" for i, (p, q) in enumerate(x, 1)]
    summaries = {"Mean": x.mean(0), "SD": x.std(0, ddof=1), "Min": x.min(0), "Max": x.max(0)}
    for i, (name, (p, q)) in enumerate(summaries.items(), 13):
        rows.append(f"{i},{name},{p:.3f},{q:.3f}" if numbered else f"{name},,{p:.3f},{q:.3f}")
    a = read(" ,Label,Area,Mean\n" + "\n".join(rows))
    assert (a.data.tolist(), a.ident.tolist()) == (x.tolist(), list(range(1, 13)))


def test_sums_below_nothing_but_numbers():
    x = values()
    assert read("x,y\n" + "".join(f"{p},{q}\n" for p, q in [*x, x.sum(0)])).shape == x.shape


def test_subtotals():
    x = values()
    parts = [body(x[i : i + 4], i) + row("Sum", x[i : i + 4].sum(0)) for i in (0, 4, 8)]
    check(NAMES + "".join(parts) + row("Grand total", x.sum(0)), x)


@pytest.mark.parametrize("n", [6, 3000])
@pytest.mark.parametrize(
    "head",
    [NAMES, "\ufeff" + NAMES, NAMES + ",g,cm,\n", "Plate 1\n\n" + NAMES, "Plate:,1,,\n" + NAMES],
)
@pytest.mark.parametrize("closing", [lambda x: "", CLOSINGS["flowjo"]])
def test_joined_exports(n, head, closing):
    x, y = values(n), values(n, 1)
    first = head.lstrip("\ufeff") + body(x) + closing(x)
    check(first + head.replace("1", "2") + body(y, n) + closing(y), np.vstack([x, y]))


def test_joined_exports_with_another_order_are_refused():
    with pytest.raises(PrpyError, match="row 14 repeats the names of row 1 in another order"):
        read(NAMES + body(values()) + "name,size,mass,kind\n" + body(values(), 12))


def test_a_total_that_does_not_fit_is_refused():
    with pytest.raises(PrpyError, match=r"row 14 has 'Total'.* do not fit"):
        read(NAMES + body(values()) + row("Total", [1, 2]))


@pytest.mark.parametrize("name", ["Max", "SD", "N", "Min", "Total RNA", "p 53"])
def test_an_object_may_have_the_name_of_a_statistic(name):
    x = values()
    text = NAMES + body(x[:-1]) + row(name, x[-1], "a")
    check(text, x)
    check(text + row("Mean", x.mean(0)), x)


def test_an_object_may_be_the_sum_of_the_others():
    x = values()
    check(NAMES + body([*x, x.sum(0).round(2)]), [*x, x.sum(0).round(2)])
    assert len(read(NAMES + body(x) + row("s12", x.sum(0)))) == 13
    assert len(read(NAMES + body(x) + row("'Total", x.sum(0)))) == 13


def test_a_mean_and_a_deviation_in_another_language():
    x = values()
    check(NAMES + body(x) + row("Media", x.mean(0)) + row("DE", x.std(0, ddof=1)), x)


def test_a_mean_with_three_significant_digits():
    x = (values() * 1000).round()
    check(NAMES + body(x) + "Mean,{:.2e},{:.2e},\n".format(*x.mean(0)), x)


def test_summaries_above_the_table():
    x = values()
    check(NAMES + row("Mean", x.mean(0)) + row("SD", x.std(0)) + body(x), x)


def test_a_mean_of_unknown_rows_below_an_empty_row_is_refused():
    with pytest.raises(PrpyError, match="row 15 has 'WT mean'"):
        read(NAMES + body(values()) + "\n" + row("WT mean", [1, 2]))


def test_a_mean_has_the_first_decimal_comma_of_a_long_file():
    x = np.random.default_rng(0).integers(100, size=(6000, 2))
    check(NAMES + body(x) + row("Mean", x.mean(0)), x)


def test_an_object_may_have_the_sum_of_one_column_and_the_median_of_others():
    x = np.random.default_rng(0).integers(0, 40, (11, 6))
    last = [x[:, 0].sum(), *np.median(x[:, 1:], 0).astype(int)]
    assert len(read("\n".join(",".join(map(str, one)) for one in ["abcdef", *x, last]))) == 12


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.integers(4, 40), st.integers(1, 4), st.sampled_from([2, 3, 9]))
def test_no_object_is_lost_to_a_coincidence(seed, n, width, top):
    """Small whole numbers often equal a mean, and 'average' is a fine name for a class."""
    rng = np.random.default_rng(seed)
    x = rng.integers(-top * (seed % 2), top, (n, width))
    kinds = [*["average", "good", "max"] * 2, *rng.choice(["average", "good", "max", ""], n)]
    rows = [",".join(map(str, one)) for one in np.vstack([rng.integers(0, top, (6, width)), x])]
    names = ",".join(f"x{j}" for j in range(width))
    assert len(read("\n".join([names, *rows]))) == n + 6
    labelled = [f"{one},{kind}" for one, kind in zip(rows, kinds, strict=True)]
    assert len(read("\n".join([names + ",kind", *labelled]), "kind")) == n + 6


BESIDE = {
    "caption and value": ["", ",,mean,50.2", ",,sd,4.1"],
    "in the header's row": [",,mean of a,50.2", ",,mean of b,49"],
    "without a gap": ["", ",Mean,50.2", ",SD,4.1"],
    "longer captions": ["", ",Mean mass,50.2", ",SD of mass,4.1"],
    "a longer name": [",,mean mass", ",,50.2", ",,49"],
    "with names": [",,Mean,SD", ",,50.2,4.1"],
    "with the table's names": [",,,mass,size", ",,Mean,50.2,7", ",,SD,4.1,2"],
    "a lone number": ["", "", ",,50.2"],
}


@pytest.mark.parametrize("n", [6, 3000])
@pytest.mark.parametrize("pad", [True, False])
@pytest.mark.parametrize("name", BESIDE)
def test_a_calculation_beside_the_table_is_left_out(name, pad, n):
    x = values(n)
    lines = (NAMES + body(x)).splitlines()
    lines = [line + side for line, side in zip(lines, BESIDE[name] + [""] * n, strict=False)]
    commas = max(line.count(",") for line in lines) * pad
    check("".join(line + "," * (commas - line.count(",")) + "\n" for line in lines), x)


def test_a_calculation_beside_the_last_row_of_a_long_table():
    x = values(3000)
    check(NAMES + body(x).rstrip() + ",,mean,50.2\n,,,,,sd,4.1\n", x)


def test_a_column_that_was_exported_twice():
    a = read("x,y,x\n1,2,1\n3,5,3\n")
    assert (a.featlab.tolist(), a.data[1].tolist()) == (["x", "y", "x (column 3)"], [3, 5, 3])


def test_named_columns_with_few_cells_stay():
    a = read("x,,y,,kind\n1,,5,,a\n2,,6,,\n" + "3,,,,\n" * 6, "kind")
    assert (a.featlab.tolist(), a.lablist.tolist()) == (["x", "y"], ["a"])


def test_a_few_numbers_without_a_name_are_refused():
    with pytest.raises(PrpyError, match=r"row 3 has more cells .* '7' is in no column"):
        read("x,y,\n1,2,\n3,4,7\n5,6,\n7,8,\n")


def test_an_unlabelled_last_object_may_equal_the_median():
    assert len(read("x,y,kind\n" + "1,0.5,u\n" * 20 + "1000,0.5,v\n1,?,\n", "kind")) == 22
