"""Running a function in a child process, which may be capped, stripped of rights or killed."""

import os
import pickle
import pkgutil
import sys
import traceback
from functools import cache
from importlib import import_module

import pytest

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and POSIX limits")
needs_caps = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_AS")
KILLED = 137
_PACKAGES = (
    "cache",
    "git",
    "guard",
    "importers",
    "install",
    "model",
    "recall",
    "record",
    "review",
    "store",
    "text",
)


@cache
def _import_everything():
    """Spares each child the time, and one without rights could not read the source."""
    for name in _PACKAGES:
        package = import_module(f"engram_py.{name}")
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    for name in ("encodings.latin_1", "encodings.utf_8_sig"):
        import_module(name)


def in_child(work):
    """What `work` returns, or KILLED if it exits with that code. Any other end fails the test."""
    _import_everything()
    reader, writer = os.pipe()
    if not (child := os.fork()):
        _stop_coverage()
        code = 1
        try:
            try:
                answer, code = pickle.dumps(work()), 0
            except BaseException:
                answer = traceback.format_exc().encode(errors="replace")
            with open(writer, "wb") as pipe:
                pipe.write(answer)
        finally:
            os._exit(code)
    os.close(writer)
    with open(reader, "rb") as pipe:
        answer = pipe.read()
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if code == KILLED:
        return KILLED
    assert code == 0, f"the child ended with {code}\n{answer.decode(errors='replace')}"
    return pickle.loads(answer)


def _stop_coverage():
    """It would use up a child's processor time, and write files as the child is killed."""
    import posix

    sys.settrace(None)
    os._exit = posix._exit


def cap(cpu_seconds, memory_bytes=None):
    """Processor time, unlike the clock, does not depend on what else the machine is doing."""
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))
    if memory_bytes:
        resource.setrlimit(resource.RLIMIT_AS, (memory_bytes, memory_bytes))
