"""`python -m gensim_semreg` is the `gensim-semreg` command."""

import sys

from .cli import main

if __name__ == "__main__":
    sys.exit(main())
