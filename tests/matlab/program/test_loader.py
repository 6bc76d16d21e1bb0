import threading
import time
from concurrent.futures import ThreadPoolExecutor

from prpy.matlab.program.loader import Loader


def test_threads_share_a_module(tmp_path):
    class SlowLoader(Loader):
        def prepared(self, file, namespace, workspace):
            time.sleep(0.02)
            return compile("", file, "exec")

    loader, start = SlowLoader(None), threading.Barrier(2)

    def load(_):
        start.wait()
        return loader.module(tmp_path / "f.py")

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(load, range(2))
    assert first is second
