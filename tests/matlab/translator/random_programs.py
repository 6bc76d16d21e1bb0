"""Random statements on a few small values, with many of the forms that get plain Python."""

START = """n = 3; m = 2; z = 0; o = 1; h = 0.5; t = true;
A = [1 -2; 0 4; 5 6]; B = [2 1; -1 3]; r = [3 1 2]; c = [2; 0; -1];
Z = zeros(n, m); v = zeros(n, 1); w = ones(1, m); E = []; u = zeros(o, o); q = zeros(z, m);
k = 2; x = [4 5]; y = B; s.a = r;
L = A > 0; T = 'abc'; C = {r, 2, 'de'}; S = struct('a', {r, B}); f = @(p) p + k;
"""
# They return their arguments, or parts of them, and change them.
LOCAL_FUNCTIONS = {
    "same": "function p = same(p)\nend\n",
    "poked": "function p = poked(p)\np(1) = p(end);\nend\n",
    "longer": "function p = longer(p)\np = [p, p(:, 1)];\nend\n",
    "first": "function p = first(varargin)\np = varargin{1};\nend\n",
    "swapped": "function [q, p] = swapped(p, q)\nend\n",
    "keeper": "function h = keeper(p)\nq = p;\nh = @(z) q;\nend\n",
}
SCALARS = ["n", "m", "z", "o", "h", "t", "k"]
MATRICES = ["A", "B", "r", "c", "Z", "v", "w", "E", "u", "q", "x", "y", "L", "T"]
OPERATORS = ["+", "-", "*", ".*", "/", "./", "^", ".^", "==", "~=", "<", ">=", "&", "|"]
FUNCTIONS = """sum mean std var min max any all prod median abs sqrt log exp floor ceil sign round
isnan length numel isempty size sort unique find cumsum fliplr diag diff double zeros ones eye"""


def with_functions(source):
    return source + "\n" + "".join(code for name, code in LOCAL_FUNCTIONS.items() if name in source)


class Programs:
    def __init__(self, rng):
        self.rng = rng

    def pick(self, *choices):
        chosen = self.rng.choice(choices)
        return chosen() if callable(chosen) else chosen

    def matrix(self):
        return self.pick(*MATRICES)

    def number(self):
        return self.pick(
            *["0", "1", "1", "2", "2", "3", "-1", "0.5", "n - 1", "k + 1", "k - 1"],
            *SCALARS,
            lambda: f"size({self.matrix()}, {self.pick(1, 2)})",
            lambda: f"{self.pick('length', 'numel')}({self.matrix()})",
        )

    def subscript(self):
        return self.pick(
            *[":", ":", "end", "end - 1", "end + 1", "2:end", "1:end - 1", "[1 2]", "[2; 1]", "k"],
            *[self.number] * 4,
            lambda: f"{self.pick(1, 2, 'k')}:{self.number()}",
            lambda: f"{self.matrix()} > 0",
        )

    def content(self):
        at = self.pick(1, 1, 2, "k", "end")
        return self.pick("s.a", "s.b", f"C{{{at}}}", f"C{{{at}}}", f"S({at}).a", "s.c{1}", "s.s.a")

    def part(self):
        subscripts = [self.subscript() for _ in range(self.pick(1, 2))]
        return f"{self.pick(*[self.matrix] * 3, self.content)}({', '.join(subscripts)})"

    def holder(self):
        return self.pick(self.matrix, self.matrix, self.content)

    def container_statement(self):
        name = self.pick("C", "S", "s")
        return self.pick(
            *[lambda: f"{self.content()} = {self.pick(self.holder, self.expression)};"] * 3,
            *[lambda: f"{self.matrix()} = {self.content()};"] * 2,
            lambda: f"{self.pick('C{end + 1}', 'S(end + 1).a')} = {self.holder()};",
            lambda: (
                f"C = {self.pick('{%s, 1}', '[C, {%s}]', 'repmat({%s}, 1, 2)') % self.holder()};"
            ),
            lambda: f"{self.pick('C', 'S')}({self.subscript()}) = [];",
            lambda: self.pick("s.c = C;", "C = s.c;", "s.s = s;", "s = s.s;", "s = S(k);"),
            lambda: self.pick("S(k) = s;", "C = {S.a};", "[S.a] = C{:};", "[x, y] = C{1:2};"),
            f"{name}2 = {self.pick(name, f'same({name})', f'poked({name})')};",
            f"{name} = {name}2;",
            lambda: f"[{self.holder()}, {self.part()}] = swapped({self.part()}, {self.holder()});",
            lambda: f"[x, y] = {self.pick('swapped', 'deal')}({self.holder()}, {self.holder()});",
            lambda: f"f = {self.pick('@(p) %s', '@(p) p + %s', 'keeper(%s)') % self.holder()};",
            lambda: f"T = {self.pick('[T, T]', 'num2str(k)', 'fliplr(T)', 'T(1)', repr('b'))};",
        )

    def expression(self, depth=2):
        if depth == 0:
            return self.pick(*[self.matrix, self.matrix, self.number, self.part] * 4, "NaN")

        def inner():
            return self.expression(self.rng.randrange(depth))

        return self.pick(
            *[lambda: f"({inner()}) {self.pick(*OPERATORS)} ({inner()})"] * 4,
            *[lambda: f"{self.pick(*FUNCTIONS.split())}({inner()})"] * 3,
            lambda: f"{self.pick('sum', 'mean', 'any', 'size')}({inner()}, {self.pick(1, 2)})",
            lambda: f"{self.pick('min', 'max')}({inner()}, [], {self.pick(1, 2)})",
            lambda: f"{self.pick('min', 'max', 'mod', 'kron', 'setdiff')}({inner()}, {inner()})",
            lambda: f"{self.pick('zeros', 'ones', 'eye')}({self.number()}, {self.number()})",
            lambda: f"repmat({inner()}, {self.number()}, {self.number()})",
            lambda: f"{self.pick('-', '~', '+')}({inner()})",
            lambda: f"({inner()})'",
            lambda: f"[({inner()}){self.pick(',', ';')} ({inner()})]",
            lambda: f"({self.number()}):({self.number()})",
            lambda: f"{self.pick('same', 'poked', 'longer', 'first', 'f')}({inner()})",
            lambda: self.pick("[C{:}]", "[S.a]", "first(C{:})", "strcmp(T, 'b')", "1i", "1e9"),
            lambda: f"({self.number()}) {self.pick('&&', '||')} ({self.number()})",
            self.content,
            self.part,
            inner,
        )

    def statement(self, depth=2):
        def block():
            return " ".join(self.statement(depth - 1) for _ in range(self.pick(1, 1, 2)))

        def grown():
            name = self.matrix()
            return f"{name} = [{name}{self.pick(',', ';')} ({self.expression(0)})];"

        simple = [
            *[lambda: f"{self.pick('x', 'y', self.matrix)} = {self.expression()};"] * 5,
            *[lambda: f"{self.part()} = {self.pick(self.number, self.expression)};"] * 4,
            lambda: f"{self.matrix()} = {self.matrix()};",
            lambda: f"{self.pick('k', 'n', 'm')} = {self.number()};",
            lambda: f"[{self.pick('n', 'k')}, m] = size({self.matrix()});",
            lambda: f"[x, y] = {self.pick('max', 'sort', 'find')}({self.matrix()});",
            lambda: f"{self.part()} = [];",
            lambda: f"s.{self.pick('a', 'b')} = {self.matrix()};",
            lambda: f"s.a({self.number()}) = {self.number()};",
            lambda: f"{self.matrix()} = s.a;",
            *[self.container_statement] * 6,
            grown,
        ]
        if depth == 0:
            return self.pick(*simple)
        return self.pick(
            *simple,
            *[lambda: f"for k = {self.pick(1, 1, 2, 0)}:{self.number()}, {block()} end;"] * 5,
            lambda: f"for k = {self.number()}:-1:1, {block()} end;",
            lambda: f"for y = {self.matrix()}, {block()} end;",
            lambda: f"if {self.expression(1)}, {block()} else, {block()} end;",
            lambda: f"for k = 1:2, {block()} if k == {self.number()}, break; end; {block()} end;",
            lambda: f"g{depth} = 0; while g{depth} < 2, g{depth} = g{depth} + 1; {block()} end;",
            lambda: (
                f"for k = 1:3, {block()} if k == {self.number()}, continue; end; {block()} end;"
            ),
            lambda: f"try, {block()} x = r({self.number()}); {block()} catch, {block()} end;",
            lambda: f"switch {self.number()}, case 1, {block()} case {{2, 3}}, {block()} end;",
        )
