"""Each script of each topic ends as it did under Octave."""

import functools
import json

import pytest

import prpy.matlab
from prpy.core.errors import PrpyError
from prpy.matlab.runtime.errors import UnsupportedError
from tests.matlab.recorded.comparison import differences
from tests.matlab.recorded.sections import TOPICS, read_topic

NAMES = ["random", *sorted(path.stem for path in TOPICS.glob("*.m"))]
ALL = {name: read_topic(name) for name in NAMES}


@functools.cache
def records(topic):
    return json.loads((TOPICS / f"{topic}.json").read_text())


def is_refusal(error):
    return error is not None and (
        isinstance(error, UnsupportedError) or is_refusal(error.__cause__ or error.__context__)
    )


@pytest.mark.parametrize(("topic", "name"), [(t, name) for t in ALL for name in ALL[t].scripts])
def test_script(topic, name, tmp_path, monkeypatch, capsys):
    record, options = records(topic)[name], ALL[topic].scripts[name].options
    script = ALL[topic].write(tmp_path, name)
    monkeypatch.chdir(tmp_path)
    if "error" in record:
        with pytest.raises(PrpyError, match=options["error"] or None) as raised:
            prpy.matlab.run(script)
        assert not is_refusal(raised.value)
        return
    final, expected = prpy.matlab.run(script), record["variables"]
    tolerance = float(options.get("tolerance", 1e-12))
    extra = final.keys() - expected.keys() - {"ans", *options.get("ignore", "").split()}
    faults = [f"{variable} should not exist" for variable in sorted(extra)]
    for variable, value in expected.items():
        faults += differences(final.get(variable), value, variable, tolerance)
    assert not faults, "\n".join(faults)
    if "printed" in record:
        assert capsys.readouterr().out == record["printed"]
