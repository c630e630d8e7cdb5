"""The `listcrawl` command in a process of its own, forked from one that has the slow imports behind it."""

import multiprocessing
import os
import socket
import sys
import tempfile

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["tests.crawl.preloaded"])


class Process:
    def __init__(self, arguments, folder, setup, environment):
        self._streams = [tempfile.NamedTemporaryFile("r", encoding="utf-8") for _ in range(2)]  # noqa: SIM115
        names = [stream.name for stream in self._streams]
        self._process = _FORKS.Process(target=_run, args=(arguments, folder, setup, environment, names))
        self._process.start()

    def signal(self, number):
        os.kill(self._process.pid, number)

    def wait(self):
        """The exit status, and what the command said."""
        self._process.join(200)
        stdout, stderr = (stream.read() for stream in self._streams)
        assert not stdout and "Traceback" not in stderr and "Deprecat" not in stderr, stderr
        return self._process.exitcode, stderr

    def finish(self, status):
        """What the command said, once it has ended with that status."""
        found, said = self.wait()
        assert found == status, said
        return said

    def end(self):
        self._process.kill()
        self._process.join()
        for stream in self._streams:
            stream.close()


def _run(arguments, folder, setup, environment, stream_names):
    from listcrawl.cli.main import main

    for descriptor, name in enumerate(stream_names, 1):
        os.dup2(os.open(name, os.O_WRONLY), descriptor)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path.append(str(folder))
    sys.argv = ["listcrawl", *arguments]
    _stay_on_loopback()
    exec(setup, {})
    main()


def _stay_on_loopback():
    """Whatever a test or a bug asks for, no other name resolves."""
    real = socket.getaddrinfo

    def resolve(host, *rest, **named):
        if host not in ("127.0.0.1", "localhost"):
            raise socket.gaierror(socket.EAI_NONAME, "not loopback")
        return real("127.0.0.1", *rest, **named)

    socket.getaddrinfo = resolve
    socket.gethostbyname = lambda host: resolve(host, None)[0][4][0]
