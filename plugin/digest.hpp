#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "common/hash.hpp"

namespace cellsplit {

Hash128 digest_bytes(const void* bytes, size_t size);

// A 128-bit hash of a sequence.
inline Hash128 digest(std::span<const uint64_t> words) {
  return digest_bytes(words.data(), words.size_bytes());
}
inline Hash128 digest(std::initializer_list<uint64_t> words) { return digest(std::span(words)); }

}  // namespace cellsplit
