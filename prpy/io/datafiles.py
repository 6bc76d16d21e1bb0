"""prdatafile: opening a folder as a Datafile."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from prpy.core.arrays import is_skipped
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, UsageError, described, on_behalf_of
from prpy.images.datafile import Datafile
from prpy.images.files import Reader, files_in, read_image
from prpy.images.lazy_loading import ImageSource


def prdatafile(folder: Any, type: Any = "raw", readcmd: Reader | None = None) -> Datafile:
    """A lazily loaded dataset of the images in a folder, which has a folder for each class.

    The result is used as a dataset, but its images may differ in size. Image routines and
    arithmetic with a number queue up on it; ``prdataset`` reads the files and runs the queue,
    in batches and in parallel. So does any routine that needs the numbers.

    Objects come in the order of their paths, which ``getident(a, 'file')`` gives. Images outside
    a class's folder are unlabelled. Hidden files, and files that are no images by their
    extension, are left out. Pixels of 8 bits are divided by 256, and those of 16 by 65536.

    Parameters
    ----------
    folder : str or Path
    type : 'raw'
        A file to each object. The only type, so ``readcmd`` may take its place.
    readcmd : function, optional
        From a path to an image or a vector. With it, files of any extension count.

    See Also
    --------
    prdataset, im_resize, im2obj

    Examples
    --------
    >>> import pathlib, tempfile, PIL.Image
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     for name, size in ("tall", (5, 9)), ("wide", (12, 4)):
    ...         pathlib.Path(folder, name).mkdir()
    ...         PIL.Image.new("L", size, 128).save(f"{folder}/{name}/1.png")
    ...     a = prdataset(prdatafile(folder) * im_box(0, 1) * im_resize([16, 16]))
    >>> a.shape, a.labels.tolist()
    ((2, 256), ['tall', 'wide'])
    """
    with on_behalf_of("prdatafile"):
        reader = _reader(type, readcmd)
        if not isinstance(folder, str | os.PathLike) or folder == "":
            raise UsageError(f"folder must be the path of a folder, but got {described(folder)}.")
        root = Path(os.path.abspath(Path(folder).expanduser()))
        try:
            paths = files_in(root, images_only=reader is read_image)
        except OSError as error:
            raise PrpyError(
                f"cannot list {error.filename}: {error.strerror}. Give the folder that holds a "
                "folder for each class."
            ) from None
        if not paths:
            raise PrpyError(
                f"there are no images in {root}. Put them in a folder for each class; for "
                "another kind of file, pass a function that reads it."
            )
    names = ["/".join(path) for path in paths]
    labels = [path[0] if len(path) > 1 else "" for path in paths]
    objects = Dataset(np.empty((len(paths), 0)), labels, name=root.name).with_ident(names, "file")
    prefix = os.path.join(root, "")
    files = np.array([prefix + name for name in names], object)
    return Datafile.holding(objects, ImageSource(files, reader))


def _reader(kind: Any, readcmd: Any) -> Reader:
    if callable(kind) and readcmd is None:
        return kind
    if not is_skipped(kind) and not (isinstance(kind, str) and kind == "raw"):
        raise UsageError(
            f"type must be 'raw', a file to each object, but got {described(kind)}. "
            "For another kind of file pass a function that reads it, without quotes."
        )
    if is_skipped(readcmd) or (isinstance(readcmd, str) and readcmd == "imread"):
        return read_image
    if not callable(readcmd):
        raise UsageError(f"readcmd must be a function of a path, but got {described(readcmd)}.")
    return readcmd
