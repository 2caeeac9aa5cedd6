"""Turns lines into MQTT 5 packets for the broker on a local port, and its answers into lines.

Each device connects under a new name, with a will. One more connection subscribes to the wills.
"""

import itertools
import os
import select
import socket
import struct
import sys

CONNECT, CONNACK, PUBLISH, SUBSCRIBE, PINGREQ, PINGRESP = 0x10, 0x20, 0x30, 0x82, 0xC0, 0xD0
SESSION_EXPIRY, WILL_DELAY = 0x11, 0x18
CLEAN_START, HAS_WILL = 0x02, 0x04


def text(value: str) -> bytes:
    return struct.pack(">H", len(value)) + value.encode()


def seconds_property(key: int, seconds: int) -> bytes:
    return struct.pack(">BBI", 5, key, seconds)


class Connection:
    """Every packet here is under 128 bytes long, so its length is one byte."""

    names = itertools.count()

    def __init__(self, keep_alive: int = 0, expiry: int = 0, will: bytes = b"") -> None:
        self.socket = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        flags = CLEAN_START | (HAS_WILL if will else 0)
        header = text("MQTT") + struct.pack(">BBH", 5, flags, keep_alive)
        name = text(f"client{next(self.names)}")
        self.send(CONNECT, header + seconds_property(SESSION_EXPIRY, expiry) + name + will)

    def fileno(self) -> int:
        return self.socket.fileno()

    def send(self, kind: int, body: bytes = b"") -> None:
        try:
            self.socket.sendall(bytes([kind, len(body)]) + body)
        except ConnectionError:
            pass  # The next receive() tells.

    def receive(self) -> tuple[int, bytes] | None:
        try:
            kind, size = self.socket.recv(2, socket.MSG_WAITALL)
            return kind, self.socket.recv(size, socket.MSG_WAITALL) if size else b""
        except (ConnectionError, ValueError):
            return None


class Devices:
    def __init__(self) -> None:
        self.online: dict[str, Connection] = {}

    def obey(self, line: str) -> None:
        action, *values = line.split()
        verb, device = action.rstrip("]").split("[")
        if verb == "connect":
            keep_alive, delay, expiry = map(int, values)
            will = seconds_property(WILL_DELAY, delay) + text("wills") + text(device)
            self.online[device] = Connection(keep_alive, expiry, will)
        elif verb == "ping" and device in self.online:
            self.online[device].send(PINGREQ)
        elif verb == "drop" and device in self.online:
            self.online.pop(device).socket.close()

    def listen_to(self, device: str) -> None:
        packet = self.online[device].receive()
        if packet is None:
            self.online.pop(device).socket.close()
            print(f"closed[{device}]", flush=True)
        elif packet[0] == CONNACK:
            print(f"{'refused' if packet[1][1] else 'accepted'}[{device}]", flush=True)
        elif packet[0] == PINGRESP:
            print(f"pong[{device}]", flush=True)


def lines_on_stdin() -> list[str]:
    """Unbuffered, so that select() knows what is left. A line is written, and so read, whole."""
    return (os.read(0, 1 << 16).decode() or sys.exit()).splitlines()


def main() -> None:
    subscriber = Connection()
    subscriber.receive()
    subscriber.send(SUBSCRIBE, struct.pack(">HB", 1, 0) + text("wills") + b"\0")
    subscriber.receive()
    print("ready", flush=True)

    devices = Devices()
    while True:
        readable = select.select([0, subscriber, *devices.online.values()], [], [])[0]
        for device, connection in list(devices.online.items()):
            if connection in readable:
                devices.listen_to(device)
        if subscriber in readable:
            kind, body = subscriber.receive() or sys.exit("the broker has gone")
            if kind == PUBLISH:
                print(f"will[{chr(body[-1])}]", flush=True)
        if 0 in readable:
            for line in lines_on_stdin():
                devices.obey(line)


if __name__ == "__main__":
    main()
