"""`python -m pipeline`"""

from pipeline.cli import command

if __name__ == "__main__":
    command()
