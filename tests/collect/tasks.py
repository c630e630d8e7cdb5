"""A task that a worker can import at no cost."""

import ctypes
import os
from dataclasses import dataclass

from listcrawl.collect import child, jobs
from listcrawl.core.errors import ListcrawlError


@dataclass
class Echo:
    fault: str = ""

    def prepare(self):
        if self.fault == "start":
            raise KeyError("model")
        if self.fault == "exit":
            os._exit(7)
        if self.fault == "hang":
            child._HEARTBEAT_SECONDS = 0.1
        if self.fault == "impatient":
            child._FILE_JOB_BYTES, jobs._JOB_ITEMS = 0, 1

    def read(self, page):
        if self.fault == "index":
            raise ListcrawlError("the index is gone")
        if self.fault == "hang":
            ctypes.PyDLL(None).sleep(999)
        yield None
        if self.fault == "late" and page.doc_id == "1":
            raise KeyError("bug")
        if self.fault == "late" and page.doc_id == "3":
            os._exit(7)
        yield page.doc_id

    def refuse(self, page, status, detail):
        return status
