"""`python tests/bench`: sets up the checkout, builds the site and runs command.py."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "site" / "build"))

from checkout import ROOT, build, hand_over, set_up

set_up("build", "test", "bench")
build()
hand_over(str(ROOT / "tests" / "bench" / "command.py"), *sys.argv[1:])
