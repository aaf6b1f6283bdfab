#include "watch.hpp"

#include <cmath>

#include "common/error.hpp"

namespace cellsplit {

Watch::Watch(double time_limit, Callback callback, void* user)
    : time_limit_(time_limit), callback_(callback), user_(user) {
  if (time_limit > 0) start_ = std::chrono::steady_clock::now();
  if (std::isnan(time_limit) || time_limit < 0) {
    fail(Status::invalid_argument, "the time limit is ", time_limit, "; it must be 0 (none) or more");
  }
}

void Watch::check(const char* stage, double fraction) const {
  if (callback_ != nullptr && callback_(user_, stage, fraction) != 0) {
    fail(Status::cancelled, "cancelled while ", stage);
  }
  if (time_limit_ == 0) return;  // the clock is slow next to the work on a tiny graph
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  if (elapsed.count() >= time_limit_) {
    fail(Status::time_limit, "the time limit ran out while ", stage);
  }
}

}  // namespace cellsplit
