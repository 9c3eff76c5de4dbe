import sys

from guiapp.cli.main import main

sys.exit(main())
