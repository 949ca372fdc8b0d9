"""The data and each model, as results hold them."""
