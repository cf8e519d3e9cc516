"""What the bundled program starts with."""

import multiprocessing
import sys

if __name__ == "__main__":
    multiprocessing.freeze_support()
    # `athar.workflows.teaching.own_process.LESSON_FLAG`, spelt out because importing that would slow every start.
    if sys.argv[1:] == ["--give-lesson"]:
        from athar.workflows.teaching.lesson_process import main
    else:
        from athar.cli import main
    main()
