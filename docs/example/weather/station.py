"""Collects readings and reports on them."""

from statistics import mean

from weather import Celsius


class Station:
    """One place where the weather is measured."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.readings: list[Celsius] = []

    def record(self, reading: Celsius) -> None:
        """Keep one more reading."""
        self.readings.append(reading)

    def average(self) -> Celsius:
        # Raises StatisticsError until something is recorded.
        return Celsius(mean(self.readings))
