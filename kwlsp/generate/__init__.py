"""Writes books."""
