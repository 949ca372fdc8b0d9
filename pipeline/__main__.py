"""`python -m pipeline`"""

import gc

if __name__ == "__main__":
    gc.disable()  # imports make many objects and no garbage; `process.importing` turns it back on

    from pipeline.cli import command

    command()
