"""Which user of this machine is at the other end of a connection. Linux tells through sock_diag."""

import socket
import struct
import sys
from contextlib import suppress
from ipaddress import ip_address

Address = tuple[str, int]

NETLINK_SOCK_DIAG, SOCK_DIAG_BY_FAMILY, REQUEST, ESTABLISHED = 4, 20, 1, 1
HEADER = struct.Struct("=IHH8x")
"""nlmsghdr: the length, type and flags."""
QUESTION = struct.Struct("!BB2xiHH16s16s4xq")
"""inet_diag_req_v2: the family, protocol and states; both ports, both addresses, and a cookie."""
ANSWER = struct.Struct("=xB62xI")
"""inet_diag_msg: the socket's state, and its owner."""


def peer_uid(client: Address, server: Address) -> int | None:
    """None if the client is on another machine or has hung up, or if the system does not say."""
    if sys.platform != "linux":
        return None
    with suppress(OSError, ValueError, struct.error):
        theirs, ours = ip_address(client[0]), ip_address(server[0])
        family = socket.AF_INET if theirs.version == 4 else socket.AF_INET6
        ends = client[1], server[1], theirs.packed, ours.packed
        question = QUESTION.pack(family, socket.IPPROTO_TCP, -1, *ends, -1)
        header = HEADER.pack(HEADER.size + QUESTION.size, SOCK_DIAG_BY_FAMILY, REQUEST)
        with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, NETLINK_SOCK_DIAG) as kernel:
            kernel.send(header + question)
            reply = kernel.recv(8192, socket.MSG_DONTWAIT)
        state, uid = ANSWER.unpack_from(reply, HEADER.size)
        # A closed socket has no owner any more, and would seem to be root's.
        if HEADER.unpack_from(reply)[1] == SOCK_DIAG_BY_FAMILY and state == ESTABLISHED:
            return int(uid)
    return None
