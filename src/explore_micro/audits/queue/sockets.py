"""A seccomp filter under which no Unix socket can be opened. A read-only mount does not stop a connection."""

import errno
import platform
import socket
import struct

from explore_micro.records.errors import InputError

# From linux/audit.h and each architecture's table of system calls.
_ARCHITECTURE_AND_SOCKET = {"x86_64": (0xC000003E, 41), "aarch64": (0xC00000B7, 198)}
_IO_URING_SETUP, _X32_CALLS = 425, 0x40000000
# From linux/filter.h and linux/seccomp.h.
_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_CALL, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16
_ALLOW, _REFUSE = 0x7FFF0000, 0x00050000 | errno.EACCES


def no_unix_sockets() -> bytes:
    if platform.machine() not in _ARCHITECTURE_AND_SOCKET:
        raise InputError(f"--try cannot wall a command in on {platform.machine()}; use x86-64 or ARM64")
    architecture, socket_call = _ARCHITECTURE_AND_SOCKET[platform.machine()]
    # Each step is an operation, the steps to skip if it is true and if it is false, and a value.
    steps = [
        (_LOAD, 0, 0, _ARCHITECTURE),
        (_IF_EQUAL, 0, 7, architecture),
        (_LOAD, 0, 0, _CALL),
        (_IF_AT_LEAST, 5, 0, _X32_CALLS),
        (_IF_EQUAL, 4, 0, _IO_URING_SETUP),
        (_IF_EQUAL, 0, 2, socket_call),
        (_LOAD, 0, 0, _FIRST_ARGUMENT),
        (_IF_EQUAL, 1, 0, socket.AF_UNIX),
        (_RETURN, 0, 0, _ALLOW),
        (_RETURN, 0, 0, _REFUSE),
    ]
    return b"".join(struct.pack("HBBI", *step) for step in steps)
