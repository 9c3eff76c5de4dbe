"""A download's program runs this script."""

import os
import runpy
import sys
from pathlib import Path

if sys.platform == "linux":
    # An editor or a browser that the program opens must not load the download's libraries. This process has read the
    # path already, and a child that is this same program is told to set it for itself.
    for name in ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
        os.environ.pop(name, None)
    if "LD_LIBRARY_PATH_ORIG" in os.environ:
        os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG")
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"

# The table reader runs one of its scripts as `sys.executable -P SCRIPT`, and here that is this program.
if sys.argv[1:2] == ["-P"] and sys.argv[2:] and Path(sys.argv[2]).name == "sheet_dump.py":
    del sys.argv[:2]
    try:
        runpy.run_path(str(Path(__file__).parent / "guiapp/files/tables/sheet_dump.py"), run_name="__main__")
    except BaseException as error:  # on Windows it would open a message box, and the reader would wait for it
        sys.exit(repr(error))
else:
    from guiapp.cli.main import main

    sys.exit(main())
