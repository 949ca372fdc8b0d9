"""How the mean response moves with each predictor."""
