import sys

from tdtui.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
