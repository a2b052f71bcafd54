"""A program for the ACPC's protocol or MIT's: `client.py PROTOCOL CONDUCT [HOST] PORT`.

It adds every line that it hears to heard-PID.log. Its conduct is a way to go wrong, or else its
answers with commas between them, after the last of which it checks or calls.
"""

import os
import socket
import subprocess
import sys
import time

protocol, conduct, *_, port = sys.argv[1:]
log = open(f"heard-{os.getpid()}.log", "a", buffering=1)  # noqa: SIM115
if conduct == "absent":
    time.sleep(1000)
if conduct == "stillborn":
    raise ImportError("no model")
if conduct == "parent":
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(1000)"])
    open(f"heard-{child.pid}.log", "w").close()
connection = socket.create_connection(("127.0.0.1", int(port)))
if conduct == "twice":
    second = socket.create_connection(("127.0.0.1", int(port)))
answers, late = conduct.split(",")[:-1], []


def acpc_turn(state):
    """Heads-up, in a game of any number of streets."""
    _, position, _, betting, cards = state.split(":")
    moves = [each for each in betting.split("/")[-1] if each.isalpha()]
    holes = cards.split("/")[0].split("|")
    if "f" in moves or all(holes):
        return False
    first = int("/" not in betting and len("".join(holes)) == 4)
    return (first + len(moves)) % 2 == int(position)


def answer(usual):
    if conduct == "hang":
        time.sleep(1000)
    if conduct == "slow":
        time.sleep(0.05)
    if conduct == "late" and not late:
        late.append(time.sleep(1.2))
    if conduct == "die":
        raise KeyError("my own bug")
    if conduct == "greedy":
        bytearray(400 << 20)
    if conduct == "chatty":
        print("thinking " * 100_000)
    while conduct == "flood":
        connection.sendall(b"x" * 65536)
    return answers.pop(0) if answers else usual


if protocol == "acpc":
    connection.sendall(b"VERSION:2.0.0\r\n")
for line in connection.makefile(newline=""):
    log.write(line)
    state = line.strip()
    if conduct == "rubbish":
        connection.sendall(b"\xff\x1b[2J what?\n")
    elif protocol == "acpc" and acpc_turn(state):
        connection.sendall(f"# a comment\r\n{state}:{answer('c')}\r\n".encode())
    elif protocol == "mit" and state != "Q":
        last = state.split()[-1][0]
        connection.sendall(f"{'K' if last == 'D' else answer('KC'[last in 'HR'])}\n".encode())
