"""Fitting, and all that is worked out from a fit's own algebra."""
