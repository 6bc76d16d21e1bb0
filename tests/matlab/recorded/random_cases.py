"""Random indexing, assignment, deletion, concatenation and broadcasting, as the topic ``random``.

The forms in which Octave differs from MATLAB are left out, such as assignment between classes, and
concatenation of text or of empty arrays that do not fit.
"""

import math
import random

SHAPES = [(1, 1), (1, 4), (4, 1), (2, 3), (3, 3), (3, 2), (2, 3, 2), (1, 1, 3), (1, 2), (3, 1)]
EMPTY_SHAPES = [(0, 0), (0, 0), (1, 0), (0, 1), (0, 3), (3, 0)]
CLASSES = ["double"] * 6 + ["logical", "char", "cell", "uint8", "int16", "single"]
SUBSCRIPTS = "colon colon scalar scalar end range vector vector mask empty"
OPERATORS = "+ - .* ./ .\\ == ~= < <= > >= & | + - .* * .^"


class Cases:
    def __init__(self, seed):
        # Of Python's generator, only random() is promised to stay the same.
        self.random = random.Random(seed).random

    def pick(self, options):
        return options[int(self.random() * len(options))]

    def shape(self):
        return self.pick(EMPTY_SHAPES if self.random() < 0.15 else SHAPES)

    def literal(self, shape, elements):
        sizes = ",".join(map(str, shape))
        if 0 in shape:
            return "[]" if shape == (0, 0) else f"zeros({sizes})"
        values = [str(self.pick(elements)) for _ in range(math.prod(shape))]
        if len(shape) > 2:
            return f"reshape([{' '.join(values)}],{sizes})"
        rows = (" ".join(values[i :: shape[0]]) for i in range(shape[0]))
        return f"[{';'.join(rows)}]" if len(values) > 1 else f"({values[0]})"

    def array(self, shape, kind, elements=(*range(-3, 10), 2.5, 200)):
        if kind == "char":
            return f"char({self.literal(shape, range(97, 123))})"
        text = self.literal(shape, (0, 1) if kind == "logical" else elements)
        return text if kind == "double" else f"{'num2cell' if kind == 'cell' else kind}({text})"

    def subscript(self, extent):
        """A subscript, which now and then is out of range, and how many elements it selects."""
        valid = range(1, max(extent, 1) + 1 + (self.random() < 0.15))
        form = self.pick(SUBSCRIPTS.split())
        if form == "colon":
            return ":", extent
        if form == "scalar":
            return str(self.pick(valid) if self.random() < 0.93 else self.pick([0, -1, 1.5])), 1
        if form == "end":
            return self.pick(["end", "end", "end+1", "end-1", "end+2"]), 1
        if form == "range":
            first, last = self.pick(valid), self.pick(valid)
            ranges = [(f"{first}:{last}", last - first + 1), (f"{first}:end", extent - first + 1)]
            text, count = self.pick([*ranges, ("end:-1:1", extent), ("1:2:end", (extent + 1) // 2)])
            return text, max(count, 0)
        if form == "vector":
            shape = self.pick([(1, 2), (2, 1), (1, 3), (3, 1), (2, 2)])
            return self.literal(shape, valid), math.prod(shape)
        if form == "mask" and len(valid) > 1:
            text = self.literal(self.pick([(1, len(valid)), (len(valid), 1)]), (0, 1))
            return f"logical({text})", text.count("1")
        return self.literal(self.pick(EMPTY_SHAPES[:4]), ()), 0

    def subscripts(self, shape, count=None):
        count = count or self.pick([1, 1, 2, 2, 2, len(shape), 3])
        extents = (*(*shape, 1)[: count - 1], math.prod(shape[count - 1 :]))
        texts, counts = zip(*map(self.subscript, extents), strict=True)
        return ",".join(texts), counts

    def indexing(self):
        shape, kind = self.shape(), self.pick(CLASSES)
        key = self.subscripts(shape)[0]
        if kind not in ("cell", "char") and shape != (0, 0) and self.random() < 0.15:
            key = "x>2"
        return {"x": self.array(shape, kind)}, f"y=x({key});"

    def assignment(self):
        shape, kind = self.shape(), self.pick(CLASSES)
        key, counts = self.subscripts(shape)
        fitting = counts if len(counts) > 1 else (1, *counts)
        sizes = [(1, 1), fitting, fitting, (1, 1), fitting, fitting[::-1], (1, 2)]
        size = (1, 1) if 0 in counts else self.pick(sizes)
        if len(counts) == 1 and shape == (1, 1, 3):
            return self.assignment()
        return {"y": self.array(shape, kind), "v": self.array(size, kind)}, f"y({key})=v;"

    def deletion(self):
        shape = self.pick(SHAPES[1:])
        keys = [":"] * len(shape)
        axis = self.pick(range(len(shape)))
        keys[axis] = self.subscript(shape[axis])[0]
        if len(shape) == 2 and 1 in shape and self.random() < 0.6:
            keys = [self.subscript(max(shape))[0]]
        return {"y": self.array(shape, self.pick(CLASSES))}, f"y({','.join(keys)})=[];"

    def concatenation(self):
        axis, common = self.pick([0, 1]), self.pick([1, 1, 2, 3])
        kinds = self.pick(
            [["double"], ["char"], ["cell"], [one for one in CLASSES if one[0] != "c"]]
        )
        shapes = [(self.pick([0, 1, 1, 2]), common)[:: 1 - 2 * axis] for _ in "yab"]
        shapes[self.pick(range(3))] = self.pick([shapes[0], (0, 0)])
        if kinds != ["char"] and self.random() < 0.15:
            shapes = [self.pick(SHAPES[:6]) for _ in shapes]
        elif kinds == ["char"]:
            shapes = [shape if all(shape) else (0, 0) for shape in shapes]
        operands = {
            name: self.array(one, self.pick(kinds)) for name, one in zip("yab", shapes, strict=True)
        }
        return operands, f"y=[{';,'[axis].join(self.pick(['yab', 'ya', 'aby']))}];"

    def broadcasting(self):
        shape, operator = self.shape(), self.pick(OPERATORS.split())
        other = tuple(self.pick([extent, 1]) for extent in shape)
        other = self.pick([other, other, shape, shape[1::-1], self.shape()])
        kinds = [one for one in CLASSES if one not in ("cell", "int16")]
        if (1, 0) in (shape, other):
            kinds.remove("char")
        if operator in ("*", ".^"):
            kinds = ["double", "double", "logical"]
            if operator == "*":
                shape, other = shape[:2], other[:2]
        elements = (-2, -1, 0, 0.5, 1, 2, 3) if operator == ".^" else (*range(-3, 6), 2.5, 200)
        a, b = (self.array(one, self.pick(kinds), elements) for one in (shape, other))
        return {"a": a, "b": b}, self.pick([f"y=a{operator}b;", f"y=b{operator}a;"])


def text(seed=1, scripts=4, cases=50):
    """In every other script the operands pass through a cell, which hides their kinds."""
    generator, lines = Cases(seed), ["% ignore: a b v x y"]
    for topic in ("indexing", "assignment", "deletion", "concatenation", "broadcasting"):
        for script in range(scripts):
            lines.append(f"%% {topic}_{script}")
            for case in range(cases):
                operands, statement = getattr(generator, topic)()
                form = "{0}={{{1}}}; {0}={0}{{1}};" if script % 2 else "{}={};"
                start = " ".join(form.format(*operand) for operand in operands.items())
                name = f"line_{case + 1}"
                lines.append(f"try, {start} {statement} {name}=y; catch, {name}='error'; end")
    return "\n".join(lines) + "\n"
