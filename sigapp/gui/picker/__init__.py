"""Choosing a signature on a document, and cleaning it by hand."""
