#include "mlp/resident.hpp"

#include "cpu/parallel.hpp"

namespace cellsplit::mlp {

void Resident::resize(size_t bytes) {
  bytes_ = bytes;
  host_is_current_ = device_is_current_ = false;
}

void Resident::copy_to(void* out) {
  if (device_is_current_ && !host_is_current_) {
    device_->to_host({{out, on_device_.get(), bytes_}});
  } else {
    parallel_copy(*host_, out, on_host_.data(), bytes_);
  }
}

void* Resident::memory_on(Device* side) {
  if (side == nullptr) {
    on_host_.reset(*host_, bytes_);
    return on_host_.data();
  }
  if (bytes_ > device_capacity_) {
    on_device_.reset();
    device_capacity_ = 0;
    on_device_ = side->allocate_buffer(bytes_);
    device_capacity_ = bytes_;
    device_ = side;
  }
  return on_device_.get();
}

void* Resident::fetch(Device* side) {
  void* memory = memory_on(side);
  if (side == nullptr && device_is_current_ && !host_is_current_) {
    copy_to(memory);
    host_is_current_ = true;
  } else if (side != nullptr && host_is_current_ && !device_is_current_) {
    side->to_device({{memory, on_host_.data(), bytes_}});
    device_is_current_ = true;
  }
  return memory;
}

}  // namespace cellsplit::mlp
