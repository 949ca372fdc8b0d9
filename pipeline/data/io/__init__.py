"""Files, URLs and databases, and finding the table in them."""
