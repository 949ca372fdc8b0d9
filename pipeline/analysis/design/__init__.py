"""From a table and a config's terms to rows and columns of numbers."""
