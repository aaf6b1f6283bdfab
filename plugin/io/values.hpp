// Weights and colors as 64-bit values that compare across files.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace cellsplit::io {

// Whether this is a decimal number, such as -12, .5 or 1e-3.
bool is_number(std::string_view text);

// A whole number from 0 to 2^64 - 1 gives itself, however it is spelled. Any other number gives a hash of
// its exact value, and other text a hash of its bytes.
uint64_t value_of(std::string_view text);

// The value of a Matrix Market entry, or of its negative or conjugate. `imaginary` may be empty.
uint64_t complex_value(std::string_view real, bool negate_real, std::string_view imaginary,
                       bool negate_imaginary);

}  // namespace cellsplit::io
