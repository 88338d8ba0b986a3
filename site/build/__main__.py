"""Builds the static site into py/covey/static/. Steps are cached in .cache/, or in $COVEY_CACHE."""

import sys

from assemble import build_site
from cache import PACKAGE, BuildError
from checkout import install_node_modules

sys.path.insert(0, str(PACKAGE.parent))
install_node_modules()
try:
    build_site()
except BuildError as error:
    sys.exit(str(error))
