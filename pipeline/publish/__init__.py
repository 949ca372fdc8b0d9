"""Everything that outlives a run: files, history, the index and mail."""
