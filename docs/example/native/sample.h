#pragma once

#define WEATHER_API __attribute__((visibility("default")))

namespace weather {

/// One measurement, and when it was taken.
struct Sample {
  double value;
  long seconds;
};

}  // namespace weather
