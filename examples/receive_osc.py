"""Print what `mien live --osc` sends. Give it the port, if that is not 8338."""

import sys

from pythonosc.dispatcher import Dispatcher
from pythonosc.osc_server import BlockingOSCUDPServer


def mouth(address, height):
    print(f"mouth height {height:.1f}")


def event(address, face, name, start):
    print(f"face {face}: {name} at {start:.1f} s")


dispatcher = Dispatcher()
dispatcher.map("/gesture/mouth/height", mouth)  # FaceOSC's message, for one person.
dispatcher.map("/mien/event/start", event)  # mien's own, for everyone.
port = int(sys.argv[1]) if sys.argv[1:] else 8338
BlockingOSCUDPServer(("127.0.0.1", port), dispatcher).serve_forever()
