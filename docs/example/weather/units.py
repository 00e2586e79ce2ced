"""Units of temperature."""

FREEZING = 0.0


class Celsius(float):
    """A temperature on the Celsius scale."""

    def fahrenheit(self) -> float:
        return self * 9 / 5 + 32
