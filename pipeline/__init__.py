"""From a YAML config to a regression report."""

__version__ = "0.1.0"
