"""How far the effects and the predictions can be trusted, and why."""
