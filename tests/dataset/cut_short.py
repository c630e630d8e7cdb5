"""Run as a script: repeats one run, killing it or filling its disk at each of its steps in turn."""

import errno
import os
import signal
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

from listcrawl.core.errors import ListcrawlError
from listcrawl.core.model import CandidateList, Column, Extraction, PageInfo, Row, Table
from listcrawl.core.options import Options
from listcrawl.dataset.run import Run

UNHARMED = 3


def whole_run(output):
    with Run(output, "collect", {}, Options(), part_bytes=0) as run:
        for name in "ab":
            info = PageInfo(name, "1", "sample")
            table = Table(info, CandidateList(0, (Row("x"),)), (((0, 1),),), [Column("x")], "auto")
            run.add(Extraction(info, tables=(table,)))
    return run


def run_with_fault(output, fault, at):
    steps = count()

    def faulty(call):
        def step(*arguments):
            if next(steps) < at:
                return call(*arguments)
            if fault == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            raise OSError(errno.ENOSPC, "No space left on device")

        return step

    os.fsync, os.replace = faulty(os.fsync), faulty(os.replace)
    with suppress(ListcrawlError):
        if whole_run(output).log.outcome == "finished":
            return UNHARMED
    return 0


if __name__ == "__main__":
    for at in count():
        if not os.fork():
            os._exit(run_with_fault(Path(sys.argv[1], f"{at:03d}"), sys.argv[2], at))
        if (status := os.waitstatus_to_exitcode(os.wait()[1])) not in (0, -signal.SIGKILL):
            sys.exit(status != UNHARMED)
