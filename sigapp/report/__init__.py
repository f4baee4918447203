"""PDF, CSV and JSON."""
