"""`python -m handprop.classroom.cli`, for where the `handprop` script is not on the path."""

from . import main

if __name__ == "__main__":
    main()
