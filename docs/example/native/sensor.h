// The interface that every measuring device implements.
#pragma once

#include "native/sample.h"

namespace weather::device {

/// A device that can be asked for its latest measurement.
///
/// Because reading may block, call it from a thread of its own.
class WEATHER_API Sensor {
 public:
  explicit Sensor(int port);
  virtual ~Sensor() = default;

  /// Wait for the next measurement.
  virtual Sample Read() = 0;

  /// Take `offset` away from every later measurement.
  void Calibrate(double offset);

 private:
  int port_;
  double offset_ = 0;
};

}  // namespace weather::device
