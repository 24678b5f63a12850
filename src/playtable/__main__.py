"""`python -m playtable` is the `playtable` command."""

from playtable.cli import main

if __name__ == "__main__":
    main()
