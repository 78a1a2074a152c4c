"""What LaTeX needs: escaping, measuring, and fitting a table to a page."""
