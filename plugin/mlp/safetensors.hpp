// The safetensors container: a length, a JSON header and raw little-endian arrays.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/host.hpp"

namespace cellsplit::mlp {

constexpr size_t kMaxMetadataKeys = 1000;  // of the caller's own

using Metadata = std::map<std::string, std::string, std::less<>>;

struct Tensor {
  std::string type;  // "F32", "F64" or "I64"
  std::vector<uint64_t> shape;
  std::string bytes;
};

struct TensorFile {
  Metadata metadata;
  std::map<std::string, Tensor> tensors;
};

bool is_utf8(const std::string& text);

void write_safetensors(const TensorFile& file, const std::string& path);

// Throws an io::Fault unless the file is well formed.
TensorFile read_safetensors(const Host& host, const std::string& path);

}  // namespace cellsplit::mlp
