// What the calls on models and on populations share.
#pragma once

#include "cellsplit/mlp.h"
#include "handles.hpp"
#include "mlp/model.hpp"

struct cellsplit_dataset {
  std::shared_ptr<cellsplit::mlp::Dataset> dataset;
};

struct cellsplit_mlp {
  explicit cellsplit_mlp(cellsplit::mlp::Model made);

  cellsplit::mlp::Model model;
  std::array<cellsplit_activation, cellsplit::kMaxLayers> activations{};  // for cellsplit_mlp_describe
};

namespace cellsplit {

// A field of an option struct, where zero means the default.
template <class Number>
Number or_default(Number given, std::type_identity_t<Number> usual) {
  return given == 0 ? usual : given;
}

mlp::Nets read_nets(Context& context, const cellsplit_mlp_options& options, int count);

// Copies out the weights of one net, or of all.
void write_weights(Context& context, const mlp::Nets& nets, mlp::Resident& weights, int net, double* out);

}  // namespace cellsplit
