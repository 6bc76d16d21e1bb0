import runpy
from pathlib import Path


def test_the_example_finds_the_malignant_tumours():
    script = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "one_class_tumours.py"))
    assert min(script["areas"]) > 0.93
    assert [ax.has_data() for ax in script["figure"].axes] == [True] * 3
