"""From a source, as people save it, to one typed table."""
