"""On the path of a test's processes, this makes the parser misbehave on pages that ask for it in a comment."""

import ctypes
import os
import re
import select
import signal
import sys
import time
from pathlib import Path


def misbehave(fault, argument):
    if fault == "hang":
        Path(argument or os.devnull).write_text(str(os.getpid()))
        ctypes.PyDLL(None).sleep(999)  # Inside C and with the interpreter's lock, as a parser would be.
    elif fault == "segfault":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        ctypes.string_at(0)
    elif fault == "kill":
        os.kill(os.getpid(), signal.SIGKILL)
    elif fault == "raise":
        raise ZeroDivisionError("a bug")
    elif fault == "gate":
        Path(argument).write_text(str(os.getpid()))
        while not Path(f"{argument}.open").exists():
            time.sleep(0.01)


def spoil_the_parser():
    import listcrawl.core.find as parse

    parse_html = parse.parse_html

    def faulty(page):
        if asked := re.search(rb"<!--fault (\w+) ?(.*?)-->", page.body):
            misbehave(asked[1].decode(), asked[2].decode())
        return parse_html(page)

    parse.parse_html = faulty


if "TEST_PLAIN_SYSTEM" in os.environ:
    # What Windows, a Mac or conda-forge's Python lacks.
    lacking = {os: "memfd_create fork sched_getaffinity", select: "poll", signal: "SIGHUP SIGALRM setitimer"}
    for module, names in lacking.items():
        for name in names.split():
            vars(module).pop(name, None)

if "listcrawl.collect.child" in " ".join(sys.orig_argv):
    spoil_the_parser()
elif sys.orig_argv[1:4] == ["-m", "listcrawl", "collect"]:
    from listcrawl.dataset.run import Run

    Run.__init__.__kwdefaults__["part_seconds"] = float(os.environ.get("TEST_PART_SECONDS", 25))
