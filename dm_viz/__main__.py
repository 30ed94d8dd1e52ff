"""`python -m dm_viz` is the `dmviz` command."""

from dm_viz.cli import main

if __name__ == "__main__":
    main()
