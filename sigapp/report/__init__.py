"""Turns records into sentences and pictures: reports, charts and tables."""
