import pytest


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes files, by their names in the current folder, which is a temporary one."""
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())

    return write
