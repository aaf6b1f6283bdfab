// A model as a safetensors file. docs/neural-nets.md lists its tensors and keys.
#pragma once

#include "mlp/model.hpp"

namespace cellsplit::mlp {

// Fails on text that the file could not hold. A null value removes the key.
void set_metadata(Model& model, const std::string& key, const char* value);

void save_model(Model& model, const std::string& path);
Model load_model(const std::shared_ptr<Context>& context, const std::string& path);

}  // namespace cellsplit::mlp
