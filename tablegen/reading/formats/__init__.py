"""A reader for each format. Each gives chunks of rows, and knows no roles."""
