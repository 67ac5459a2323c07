"""What keeps the hosts away from the network, your settings and your processes."""

import fcntl
import os
import pwd
import socket
import struct
import sys


def isolate(out, user):
    """Start again with loopback only and no environment, then give up root.

    The process namespace ends whatever a host leaves running.
    """
    if os.getpid() != 1:
        unshare = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
        again = [sys.executable, "-B", *sys.orig_argv[1:]]
        os.execvpe("unshare", [*unshare, *again], {"PATH": os.defpath})
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("The network namespace has more than loopback. No host was run.")
    with socket.socket() as probe:
        fcntl.ioctl(probe, 0x8914, struct.pack("16sH22x", b"lo", 1))  # SIOCSIFFLAGS, IFF_UP
    account = pwd.getpwnam(user)
    out.mkdir(parents=True)
    os.chown(out, account.pw_uid, account.pw_gid)
    os.setgroups([])
    os.setgid(account.pw_gid)
    os.setuid(account.pw_uid)
