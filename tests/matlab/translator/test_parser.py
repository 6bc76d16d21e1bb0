import pytest

from prpy.matlab.translator import syntax
from prpy.matlab.translator.parser import parse


def comments(body):
    return [(type(one).__name__, one.comment, one.after_blank) for one in body]


def test_comments_keep_their_places():
    text = "x = 1; % a\n% b\n\n%{\nc\n%}\ny = [1 % d\n2]; % e\nif x % f\nelse % g\nend % h"
    script = parse(text).script
    assert comments(script) == [
        ("Assignment", " a", False),
        ("Comment", " b", False),
        ("Comment", " c", True),
        ("Comment", " d", False),
        ("Assignment", " e", False),
        ("If", None, False),
        ("Comment", " h", False),
    ]
    assert [one.comment for one in script[-2].clauses] == [" f", " g"]


@pytest.mark.parametrize("end", ["", "end"])
def test_comments_above_a_function_are_its_own(end):
    file = parse(f"% a\nfunction f\nx = 1;\n{end}\n% b\nfunction [p, q] = g(~, r)\n% c\n{end}")
    f, g = file.functions
    assert (file.script, len(f.body), g.parameters, g.outputs) == (None, 1, ["~", "r"], ["p", "q"])
    assert [one.comment for one in f.leading + g.leading + g.body] == [" a", " b", " c"]


@pytest.mark.parametrize(
    ("text", "variable"),
    [("catch e", "e"), ("catch e;", "e"), ("catch, e", None), ("catch\ne", None)],
)
def test_only_a_name_right_after_catch_is_its_variable(text, variable):
    (attempt,) = parse(f"try\n{text}\nend").script
    assert (attempt.variable, len(attempt.handler)) == (variable, variable is None)


def test_the_words_of_a_command():
    (command,) = parse("f -a ..\\b 'c d'e 'it''s' g(1, 2) ...\n h % i").script
    words = [one.value for one in command.value.arguments]
    assert words == ["-a", "..\\b", "c de", "it's", "g(1, 2)", "h"]


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("x = 1; x -1", "x = 1; x - 1"),
        ("[a -...\nb]", "[a - b]"),
        ("x = 0x1F + 0xFFs8", "x = uint8(31) + int8(-1)"),
        ("x = 007 + 1d3 + 2i", "x = 7 + 1e3 + 2j"),
        ("hold\ton", "hold on"),
        ("f(a=1)", 'f("a", 1)'),
        ("if a != !b # it's\nx = '#!';\nendif", "if a ~= ~b % it's\nx = '#!';\nend"),
    ],
)
def test_other_spellings(text, same):
    assert repr(parse(text)) == repr(parse(same))


@pytest.mark.parametrize(
    "text",
    [
        "!ls",
        "x = ?thing",
        "classdef a\nend",
        "function f\nfunction g\nend\nend",
        "function f(x)\narguments\nx\nend\nend",
    ],
)
def test_what_is_not_supported_is_still_read(text):
    file = parse(text)
    assert isinstance((file.script or file.functions[0].body)[0], syntax.Refused)


def test_a_long_table_is_not_deep():
    (assignment,) = parse("x = [" + "1 -2;" * 1000 + "];").script
    assert len(assignment.value.rows) == 1000
