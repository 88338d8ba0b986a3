"""Sets up the checkout, and builds a wheel for every platform, in dist/ or in the folder given."""

import sys

from checkout import SITE, build, hand_over, set_up

set_up("build")
build()
hand_over(str(SITE / "build" / "wheels.py"), *sys.argv[1:])
