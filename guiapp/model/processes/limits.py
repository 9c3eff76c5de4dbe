"""A child process sets these limits on itself, in the way that each system allows."""

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import parent_process
from pathlib import Path

if sys.platform == "win32":
    import ctypes
    from ctypes import c_size_t, c_uint32, c_uint64, c_void_p

    _LIMIT_PROCESS_MEMORY, _KILL_ON_JOB_CLOSE = 0x100, 0x2000
    _EXTENDED_LIMIT_INFORMATION = 9
    _PROCESS_DUP_HANDLE = 0x40
    _DUPLICATE_CLOSE_SOURCE, _DUPLICATE_SAME_ACCESS = 1, 2

    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = _kernel.GetCurrentProcess.restype = _kernel.OpenProcess.restype = c_void_p
    _THIS_PROCESS = c_void_p(_kernel.GetCurrentProcess())

    class _Limits(ctypes.Structure):
        """This is Windows's JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

        _fields_ = (
            ("times", c_uint64 * 2),
            ("flags", c_uint32),
            ("working_set", c_size_t * 2),
            ("processes", c_uint32),
            ("affinity", c_size_t),
            ("classes", c_uint32 * 2),
            ("counters", c_uint64 * 6),
            ("process_memory", c_size_t),
            ("other_memory", c_size_t * 3),
        )

    def _join_job_object(limits: _Limits) -> c_void_p:
        """Put this process in a new job object that has these limits, and return the object's handle."""
        job = c_void_p(_kernel.CreateJobObjectW(None, None))
        _kernel.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits))
        _kernel.AssignProcessToJobObject(job, _THIS_PROCESS)
        return job


def end_with_parent() -> None:
    """Have this process, and any that it starts, killed when its parent ends.

    A thread cannot do this, because it never runs while another thread is in an endless C call.
    """
    parent = parent_process()
    assert parent
    if sys.platform == "win32":
        # The parent gets the only handle, and Windows closes it however the parent ends.
        job = _join_job_object(_Limits(flags=_KILL_ON_JOB_CLOSE))
        owner = c_void_p(_kernel.OpenProcess(_PROCESS_DUP_HANDLE, False, parent.pid))
        options = _DUPLICATE_CLOSE_SOURCE | _DUPLICATE_SAME_ACCESS
        _kernel.DuplicateHandle(_THIS_PROCESS, job, owner, ctypes.byref(c_void_p()), 0, False, options)
    else:
        # The shell waits until the parent's pipe closes. It then kills the new process group, itself included.
        os.setpgid(0, 0)
        command = ["/bin/sh", "-c", "read line; kill -s KILL 0"]
        subprocess.Popen(command, stdin=parent.sentinel, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env={})


def limit_memory(most_bytes: int) -> Callable[[], bool]:
    """Make allocations fail past a limit. Some systems ignore that, so return a test of whether it has been passed."""
    if sys.platform == "win32":
        _join_job_object(_Limits(flags=_LIMIT_PROCESS_MEMORY, process_memory=most_bytes))

        def is_over() -> bool:
            counters = (c_size_t * 9)()  # This is PROCESS_MEMORY_COUNTERS, whose second word is the peak working set.
            _kernel.K32GetProcessMemoryInfo(_THIS_PROCESS, counters, ctypes.sizeof(counters))
            return counters[1] > most_bytes

        return is_over
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "darwin":
        return lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > most_bytes
    with suppress(OSError, ValueError):
        reserved = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_DATA, (reserved + most_bytes, reserved + most_bytes))
    return lambda: False
