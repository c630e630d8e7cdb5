import subprocess
import sys

# In a process of its own, where NumPy is not imported yet and has not been told to use one thread.
CODE = """
import os, sys
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "2"
from threadpoolctl import threadpool_info, threadpool_limits
from listcrawl.collect.blas import one_blas_thread

def threads():
    return [one["num_threads"] for one in threadpool_info() if one["user_api"] == "blas"]

assert "numpy" not in sys.modules
with one_blas_thread():
    assert threads() in ([1], [])
threadpool_limits(3)
before, first, second = threads(), one_blas_thread(), one_blas_thread()
first.__enter__(), second.__enter__(), first.__exit__(None, None, None)
assert threads() == [1] * len(before)
second.__exit__(None, None, None)
assert threads() == before

from listcrawl import read_lists

class File:
    def read(self, size):
        seen.append(threads())
        return b"<p>Text" * (len(seen) == 1)

seen = []
read_lists(File())
assert (seen[0], threads()) == ([1] * len(before), before)
"""


def test_the_limit_lasts_until_its_last_holder_leaves_and_the_callers_setting_returns():
    assert subprocess.run([sys.executable, "-c", CODE], capture_output=True, text=True).stderr == ""
