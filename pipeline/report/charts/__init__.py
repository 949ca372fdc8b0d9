"""From a chart to an SVG image. The only part of the report that needs Matplotlib."""
