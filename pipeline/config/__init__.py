"""What an analyst asks for: the keys of a config, and the terms written in them."""
