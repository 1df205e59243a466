"""Results as Plotly figures and SVG diagrams, for the pages and the report alike."""
