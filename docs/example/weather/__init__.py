"""A toy weather station."""

from weather.units import Celsius

__all__ = ["Celsius"]
