"""From a result to pages. It computes no statistics."""
