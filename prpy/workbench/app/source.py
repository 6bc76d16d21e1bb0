"""Where a table comes from and how it is read, as a value that can be compared and kept."""

import io
from dataclasses import asdict, dataclass, field

from prpy.workbench.study import Table, example_table, open_table
from prpy.workbench.study.tables.spellings import Spellings


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes = field(repr=False)

    def open(self) -> io.BytesIO:
        return io.BytesIO(self.content)


@dataclass(frozen=True)
class Reading:
    """The format of a file, as in ``read_table``. What is None is detected."""

    sep: str | None = None
    decimal: str | None = None
    dayfirst: bool | None = None
    encoding: str | None = None
    header: int | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class Source:
    """The arguments of ``open_table``; or, as ``file``, the name of an example."""

    file: Upload | str | None = None
    reading: Reading = field(default_factory=Reading)
    categories: tuple[str, ...] = ()
    ident: str | None = None
    spellings: Spellings | None = None
    test: Upload | None = None

    def read(self) -> Table:
        assert self.file is not None
        if isinstance(self.file, str):
            return example_table(self.file)
        return open_table(
            self.file.open(),
            name=self.file.name,
            ident=self.ident,
            categories=self.categories,
            spellings=self.spellings,
            test=self.test.open() if self.test else None,
            test_name=self.test.name if self.test else None,
            **asdict(self.reading),
        )
