"""PRTools' datafiles.

``definitions`` reads the stored object, which lists files and holds the labels. ``paths`` finds
those files, ``readers`` reads them, and ``preprocessing`` gives the queue. ``folders`` opens a
folder of cells or datasets that has no definition.
"""

from prpy.io.matlab.datafiles.definitions import datafile_from, is_datafile

__all__ = ["datafile_from", "is_datafile"]
