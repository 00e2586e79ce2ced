"""The rules that report findings."""
