"""Signatures that come without a writer: whose are they, and are they alike?"""
