"""The predictions that a config asks for."""
