import sys

from chaingrade.cli import main

sys.exit(main())
