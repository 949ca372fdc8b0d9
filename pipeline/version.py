"""The version, apart from the package's front door, which imports everything."""

__version__ = "0.2.0"
