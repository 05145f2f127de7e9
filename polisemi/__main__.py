"""`python -m polisemi` runs the command."""

from polisemi.cli import main

if __name__ == "__main__":
    main()
