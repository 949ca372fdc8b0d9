"""What PDF and Word share: a page laid out flat for A4, and Typst."""

MARGIN = 48  # points, as are all lengths here
TEXT_WIDTH = 595 - 2 * MARGIN
