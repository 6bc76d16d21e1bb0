"""Datafiles from the fields that PRTools 4 and 5 store."""

import os
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from prpy.core.arrays import are_whole
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, described
from prpy.core.file_errors import cannot_read
from prpy.core.joining import vertcat
from prpy.images.datafile import Datafile
from prpy.images.files import Reader
from prpy.images.lazy_loading import ImageSource
from prpy.images.multi_object_files import MultiObjectReader
from prpy.io.matlab.datafiles.paths import MissingFileError, folders_beside, located, relative_name
from prpy.io.matlab.datafiles.preprocessing import (
    calls_in,
    postprocessing_steps,
    preprocessing_steps,
)
from prpy.io.matlab.datafiles.readers import (
    READ_COMMANDS,
    DatasetFiles,
    RecordFiles,
    RecordLayout,
    read_cells,
)
from prpy.io.matlab.datasets import dataset_from
from prpy.io.matlab.values import Fields, is_empty, matrix_of, vector_of

TYPES = ("raw", "cell", "pre-cooked", "half-baked", "mature")
_OWN_IDENTIFIERS = ("file_index", "bandsel")  # PRTools' bookkeeping


def is_datafile(fields: Fields) -> bool:
    """Whether these are a datafile's fields. MATLAB may have made a struct of it."""
    return fields.keys() >= {"files", "rootpath", "type", "preproc"}


def _texts(stored: Any) -> list[str]:
    """The rows of a character matrix, or the strings in a cell array."""
    if isinstance(stored, list):
        return ["" if is_empty(one) else str(one).rstrip(" ") for one in stored]
    return [] if is_empty(stored) else [str(one).rstrip(" ") for one in np.ravel(stored)]


def _listed(stored: Any) -> list[Any]:
    return stored if isinstance(stored, list) else [stored]


@dataclass(frozen=True)
class Definition:
    """A stored datafile: which files it has, how they are processed, and its objects' labels."""

    fields: Fields

    @cached_property
    def type(self) -> str:
        kind = self.fields["type"]
        if not isinstance(kind, str) or kind not in TYPES:
            raise PrpyError(
                f"it is a datafile of type {described(kind)}, which is none of {', '.join(TYPES)}. "
                "Open its folder with prdatafile, without this definition in it."
            )
        return kind

    @property
    def _dataset(self) -> Fields:
        parent: Fields = self.fields["prdataset" if "prdataset" in self.fields else "dataset"]
        return parent

    @property
    def rootpath(self) -> str:
        """The folder on the machine that made it. Datafiles for download have only a name."""
        return "".join(_texts(self.fields["rootpath"]) or _texts(self._dataset.get("name")))

    def is_named(self, name: str) -> bool:
        """Whether it was made for a folder of this name."""
        folder = PureWindowsPath(self.rootpath)
        return name in (folder.name, folder.stem, *_texts(self._dataset.get("name")))

    def only_lists_files(self) -> bool:
        """Whether it says nothing that a raw datafile's folder did not say when it was made."""
        a, numbers = self.objects(), np.arange(len(self.files))
        labels = [name.rpartition("/")[0] for name in self.files]
        return (
            np.array_equal(self.index[0], numbers)
            and a.idents.keys() == {"ident"}
            and np.array_equal(a.idents["ident"], numbers + 1)
            and (a.labels.tolist() == labels if any(labels) else not a.nlab.any())
            and all(one is None for one in (a.labelling.prior, a.labelling.cost, a.user))
            and len(a.labellings) == 1
            and not self.steps()
        )

    def _identifier(self, field: str) -> np.ndarray | None:
        stored = self._dataset["ident"]
        if isinstance(stored, list):  # before 4.1.4, a struct to each object
            stored = {field: np.array([vector_of(one.get(field)) for one in stored])}
        return None if is_empty(stored.get(field)) else matrix_of(stored[field])

    @cached_property
    def _directories(self) -> list[list[str]]:
        """The names of a raw datafile's files, for each of its folders."""
        folders, files = self.fields["files"]
        return [
            [relative_name(name, folder) for name in _texts(names)]
            for folder, names in zip(_texts(folders), files, strict=True)
        ]

    @cached_property
    def files(self) -> list[str]:
        """All files that it lists, whether or not it has objects in them."""
        stored = self.fields["files"]
        if self.type == "raw":
            return [name for names in self._directories for name in names]
        if self.type == "mature":
            return [relative_name(one["name"]) for one in _listed(stored)]
        return list(map(relative_name, _texts(stored)))

    @cached_property
    def index(self) -> tuple[np.ndarray, np.ndarray]:
        """For each object the index of its file, and its position in there."""
        index = self._identifier("file_index")
        if index is None:
            raise PrpyError("it is a datafile without objects.")
        first, second = index.T - 1
        is_raw = self.type == "raw"
        sizes = np.array([len(one) for one in self._directories] if is_raw else [], np.int64)
        fits = are_whole(index) and index.min() >= 1 and index.max() < 2**31
        if fits and first.max() < len(sizes if is_raw else self.files):
            first, second = first.astype(np.int64), second.astype(np.int64)
            if not is_raw:
                return first, second
            if (second < sizes[first]).all():
                return (sizes.cumsum() - sizes)[first] + second, np.zeros_like(second)
        raise ValueError("its file_index points past its list of files")

    def objects(self, targets: np.ndarray | None = None) -> Dataset:
        """The labels and the other annotations, in a dataset without features."""
        fields = Fields(self._dataset, data=np.empty((len(self.index[0]), 0)))
        a = dataset_from(fields if targets is None else Fields(fields, targets=targets), _as_dict)
        return a.replace(idents={k: v for k, v in a.idents.items() if k not in _OWN_IDENTIFIERS})

    def _features(self) -> Dataset | None:
        """The names and domains of the features, in a dataset without objects."""
        featlab, featdom = self._dataset["featlab"], self._dataset.get("featdom")
        width = max(len(_texts(featlab)), len(featdom) if isinstance(featdom, list) else 0)
        unlabelled = dict.fromkeys(["lablist", "nlab", "targets", "objsize", "featsize"])
        fields = Fields(unlabelled, data=np.empty((0, width)), featlab=featlab, featdom=featdom)
        return dataset_from(Fields(fields, labtype="crisp")) if width else None

    def steps(self, bands: np.ndarray | None = None) -> tuple[Any, ...]:
        """The queue, for objects of which these bands were selected."""
        calls = calls_in(self.fields["preproc"])
        steps = preprocessing_steps(calls, has_readcmd=self.type in READ_COMMANDS)
        return *steps, *postprocessing_steps(self.fields.get("postproc"), bands)

    def readcmd(self) -> Reader:
        """What stands for the stored command that reads a file."""
        command, pars = next(iter(calls_in(self.fields["preproc"])), (None, []))
        command, known = "imread" if command is None else command, READ_COMMANDS[self.type]
        if isinstance(command, str) and command in known:
            names_format = command == "imread" and len(pars) == 1 and isinstance(pars[0], str)
            if names_format or not pars:
                return known[command]
        raise PrpyError(
            f"its files are read by {described(command)}{' with arguments' if pars else ''}, which "
            "prpy does not run. Write that function in Python, and open the folder with "
            "prdatafile(folder, readcmd=function)."
        )

    def _lacks_targets(self) -> bool:
        """Half-baked and pre-cooked datafiles leave soft labels and targets in their files."""
        table = self._dataset["lablist"]
        has_table = isinstance(table, list) and table and isinstance(table[0], list)
        kinds = [self._dataset["labtype"], *(row[3] for row in (table[:-1] if has_table else []))]
        is_crisp = all(is_empty(kind) or kind == "crisp" for kind in kinds)
        return not is_crisp and is_empty(self._dataset["targets"])

    def opened(self, root: Path, readcmd: Reader | None = None) -> Dataset:
        """The datafile, with its files in this folder. ``readcmd`` replaces the stored one."""
        used, file_of = np.unique(self.index[0], return_inverse=True)
        suffix = ".mat" if self.type in ("cell", "half-baked") else ""
        names = np.array(located(root, [self.files[j] for j in used], suffix))
        prefix, positions = os.path.join(root, ""), self.index[1]
        paths, targets = np.array([prefix + name for name in names.tolist()], object), None
        if self.type == "raw":
            source = ImageSource(paths[file_of], readcmd or self.readcmd())
        elif self.type == "cell":
            reader = MultiObjectReader(read_cells, gives_stacks=False)
            source = ImageSource(paths[file_of], reader, (), positions)
        else:
            files = self._files_with_targets(dict(zip(paths, used, strict=True)), readcmd)
            source = ImageSource(paths[file_of], MultiObjectReader(files), (), positions)
            if self._lacks_targets():
                parts = [files.targets(path) for path in paths]
                targets = np.array([parts[j][k] for j, k in zip(file_of, positions, strict=True)])
        objects = self.objects(targets)
        if "file" not in objects.idents:
            objects = objects.with_ident(names[file_of], "file")
        return self._with_queue(objects, source)

    def _files_with_targets(
        self, indices: dict[str, int], readcmd: Reader | None
    ) -> DatasetFiles | RecordFiles:
        if self.type == "mature":
            stored = _listed(self.fields["files"])
            return RecordFiles({path: RecordLayout.of(stored[j]) for path, j in indices.items()})
        if self.type == "half-baked":
            return DatasetFiles()
        return DatasetFiles(readcmd or self.readcmd())

    def _with_queue(self, objects: Dataset, source: ImageSource) -> Dataset:
        if (bands := self._identifier("bandsel")) is None:
            steps = self.steps()
            features = None if steps else self._features()  # else they describe the outputs
            return Datafile.holding(objects, replace(source, steps=steps, features=features))
        # Objects with other bands have another queue. So they are read now, and put back in order.
        bands = np.broadcast_to(bands, (len(objects), bands.shape[1]))
        choices, choice_of = np.unique(bands, axis=0, return_inverse=True)
        groups = [np.flatnonzero(choice_of.ravel() == j) for j in range(len(choices))]
        parts = [
            Datafile.holding(objects[rows], replace(source.take(rows), steps=self.steps(choice)))
            for rows, choice in zip(groups, choices, strict=True)
        ]
        whole: Dataset = vertcat(parts)
        return whole[np.concatenate(groups).argsort()]


def _as_dict(value: Any) -> Any:
    return {key: _as_dict(one) for key, one in value.items()} if type(value) is Fields else value


def datafile_from(fields: Fields, folder: Path) -> Dataset:
    """The datafile in these fields, which a MAT file in ``folder`` holds.

    Its files are looked for in that folder and below, never at the stored path.
    """
    definition, folder = Definition(fields), Path(os.path.abspath(folder))
    missing = []
    for root in folders_beside(folder, definition.rootpath):
        try:
            return definition.opened(root)
        except MissingFileError as error:
            missing.append(error.args[0])
        except OSError as error:
            raise PrpyError(cannot_read(Path(error.filename or root), error)) from error
    raise PrpyError(
        f"it is a datafile, whose objects were in the files of {definition.rootpath}, but "
        f"{missing[0]}. Copy or link the folder {PureWindowsPath(definition.rootpath).name!r} "
        f"into {folder}, and load it again."
    )
