"""The periods after the last response: the regression, with a level and season that adapt."""
