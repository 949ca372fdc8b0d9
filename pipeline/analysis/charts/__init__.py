"""What the pictures that belong to no single check show."""
