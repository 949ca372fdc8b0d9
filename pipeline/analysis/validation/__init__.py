"""How predictions fare on rows that the model has not seen."""
