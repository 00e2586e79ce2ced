import os
import sys

# `python -m` puts the current folder first on the path, and kwlsp runs nothing from a workspace.
if sys.path[0] == os.getcwd() != os.path.dirname(os.path.dirname(__file__)):
    del sys.path[0]

from kwlsp.cli.main import main

raise SystemExit(main())
