"""Takes from this process, for good, all but computing, reading libraries and using one scratch folder."""

import ctypes
import errno
import os
import platform
import resource
import signal
import struct
from collections.abc import Iterable
from pathlib import Path

_libc = ctypes.CDLL(None, use_errno=True)

_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_FILE, _MAKE_REG = 1 << 1, 1 << 2, 1 << 3, 1 << 5, 1 << 8
# The rights that every version of Landlock knows. The system calls behind later ones are refused by the filter.
_ALL_RIGHTS = (1 << 13) - 1

_MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
# Each allowed system call's number on those two machines. All others are refused.
_ALLOWED = {
    "read": (0, 63),
    "write": (1, 64),
    "close": (3, 57),
    "stat": (4, None),
    "fstat": (5, 80),
    "lstat": (6, None),
    "lseek": (8, 62),
    "mmap": (9, 222),
    "mprotect": (10, 226),
    "munmap": (11, 215),
    "brk": (12, 214),
    "rt_sigaction": (13, 134),
    "rt_sigprocmask": (14, 135),
    "rt_sigreturn": (15, 139),
    "pread64": (17, 67),
    "readv": (19, 65),
    "writev": (20, 66),
    "sched_yield": (24, 124),
    "mremap": (25, 216),
    "madvise": (28, 233),
    "nanosleep": (35, 101),
    "getpid": (39, 172),
    "exit": (60, 93),
    "getcwd": (79, 17),
    "rename": (82, None),
    "unlink": (87, None),
    "gettimeofday": (96, 169),
    "getrusage": (98, 165),
    "times": (100, 153),
    "gettid": (186, 178),
    "futex": (202, 98),
    "getdents64": (217, 61),
    "restart_syscall": (219, 128),
    "clock_gettime": (228, 113),
    "clock_getres": (229, 114),
    "clock_nanosleep": (230, 115),
    "exit_group": (231, 94),
    "newfstatat": (262, 79),
    "unlinkat": (263, 35),
    "renameat": (264, 38),
    "getrandom": (318, 278),
}
_OPEN, _OPENAT, _FCNTL = (2, None), (257, 56), (72, 25)
_F_GETFD, _F_SETFD, _F_GETFL = 1, 2, 3
_LOAD, _AND, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x54, 0x15, 0x06
_ALLOW = (_RETURN, 0, 0, 0x7FFF0000)
_REFUSE = (_RETURN, 0, 0, 0x00050000 | errno.EACCES)
_MOST_OPEN_FILES = 32

Instruction = tuple[int, int, int, int]


def confine(listable: Iterable[Path], readable: Iterable[Path], scratch: Path, memory: int, file_size: int) -> None:
    """Raises OSError, naming the part that this system lacks."""
    if platform.machine() not in _MACHINES or struct.calcsize("P") != 8:
        raise OSError(f"it needs 64-bit Python on x86 or Arm, and this is {platform.machine()}")
    _call("prctl", "ending with its parent", _PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    _call("prctl", "giving up privileges", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    rights = [(folder, _READ_DIR) for folder in listable] + [(path, _READ_FILE) for path in readable]
    _restrict_files([*rights, (scratch, _READ_FILE | _READ_DIR | _WRITE_FILE | _MAKE_REG | _REMOVE_FILE)])
    for limit, most in {
        resource.RLIMIT_AS: in_use + memory,
        resource.RLIMIT_FSIZE: file_size,
        resource.RLIMIT_NOFILE: _MOST_OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }.items():
        already = resource.getrlimit(limit)[1]
        lowest = most if already == resource.RLIM_INFINITY else min(most, already)
        resource.setrlimit(limit, (lowest, lowest))
    _restrict_system_calls()


def _call(function: str, purpose: str, *arguments: int | bytes) -> int:
    values = (each if isinstance(each, bytes) else ctypes.c_long(each) for each in arguments)
    result: int = getattr(_libc, function)(*values)
    if result < 0:
        raise OSError(f"this system refused {purpose} ({os.strerror(ctypes.get_errno())})")
    return result


def _restrict_files(rights: list[tuple[Path, int]]) -> None:
    purpose = "Landlock, which needs Linux 5.13 or later with Landlock switched on"
    ruleset = _call("syscall", purpose, _CREATE_RULESET, struct.pack("Q", _ALL_RIGHTS), 8, 0)
    for path, allowed in rights:
        place = os.open(path, os.O_PATH)
        _call("syscall", purpose, _ADD_RULE, ruleset, 1, struct.pack("=Qi", allowed, place), 0)
        os.close(place)
    _call("syscall", purpose, _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _restrict_system_calls() -> None:
    column, architecture = _MACHINES[platform.machine()]
    # Emptying a file needs no right to write it, unless the file is opened for writing.
    mask = os.O_ACCMODE | os.O_TRUNC
    safe_flags = (os.O_RDONLY, os.O_WRONLY, os.O_RDWR, os.O_WRONLY | os.O_TRUNC, os.O_RDWR | os.O_TRUNC)
    rules = [
        *((numbers, [_ALLOW]) for numbers in _ALLOWED.values()),
        (_OPEN, _allow_if(1, mask, safe_flags)),
        (_OPENAT, _allow_if(2, mask, safe_flags)),
        (_FCNTL, _allow_if(1, 0xFFFFFFFF, (_F_GETFD, _F_SETFD, _F_GETFL))),
    ]
    program = [(_LOAD, 0, 0, 4), (_JUMP_IF_EQUAL, 1, 0, architecture), _REFUSE, (_LOAD, 0, 0, 0)]
    for numbers, verdict in rules:
        if (number := numbers[column]) is not None:
            program += [(_JUMP_IF_EQUAL, 0, len(verdict), number), *verdict]
    program.append(_REFUSE)
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *each) for each in program))
    _call(
        "prctl", "a seccomp filter", _PR_SET_SECCOMP, 2, struct.pack("HP", len(program), ctypes.addressof(code)), 0, 0
    )


def _allow_if(argument: int, mask: int, values: Iterable[int]) -> list[Instruction]:
    program = [(_LOAD, 0, 0, 16 + 8 * argument), (_AND, 0, 0, mask)]
    for value in values:
        program += [(_JUMP_IF_EQUAL, 0, 1, value), _ALLOW]
    return [*program, _REFUSE]
