"""The words and tables of a report, one file for each section."""
