"""Corpora, protocols, metrics and the fitting of calibrations."""
