"""From a table to a result. Pure: it reads no file and draws nothing."""
