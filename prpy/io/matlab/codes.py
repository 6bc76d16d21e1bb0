"""The numbers by which a Level 5 MAT file names data types, classes and flags."""

import struct

# The data types of elements (miINT8 and so on), with their codes in the struct module.
INT8, UINT8, UINT16, INT32, UINT32, DOUBLE = 1, 2, 4, 5, 6, 9
MATRIX, COMPRESSED, UTF8, UTF16 = 14, 15, 16, 17
NUMBERS = dict(zip([1, 2, 3, 4, 5, 6, 7, 9, 12, 13], "bBhHiIfdqQ", strict=True))
CHARACTERS = {1: "B", 2: "B", 4: "H", 16: "B", 17: "H", 18: "I"}
ITEM_SIZES = {
    number: struct.calcsize("=" + code) for number, code in (NUMBERS | CHARACTERS).items()
}
# The classes of arrays (mxCELL_CLASS and so on), and the data type of each numeric class.
CELL, STRUCT, OBJECT, CHAR, SPARSE, DOUBLE_CLASS = range(1, 7)
FUNCTION, OPAQUE = 16, 17
DATA_TYPE_OF_CLASS = dict(zip(range(6, 16), [9, 7, 1, 2, 3, 4, 5, 6, 12, 13], strict=True))
LOGICAL, COMPLEX = 0x200, 0x800  # array flags
