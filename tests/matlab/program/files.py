"""Small .m files."""

PRTOOLS_NAMES = ["ldc", "knnc", "fisherc", "parzenc", "gendatb", "testc", "prwarning"]


def giving(name, value):
    return f"function y = {name}(varargin)\ny = {value};\n"


def prtools_in(folder):
    return {f"{folder}/{name}.m": giving(name, -1) for name in PRTOOLS_NAMES}
