"""Installs what Covey needs inside this checkout, builds the site if it is stale, and serves it."""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent / "site" / "build"))

import checkout

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--port", metavar="N", type=int, help="0 takes any free port")
parser.add_argument("--no-open", action="store_true", help="do not open a browser")
parser.parse_args()

checkout.set_up("build")
checkout.build()
checkout.hand_over("-m", "covey", "serve", *sys.argv[1:])
