"""Run configs: `plan` finds the reports that are due, `execute` makes them, `commit` stores."""
