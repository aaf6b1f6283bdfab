#include <numeric>

#include "common/mlp_math.hpp"
#include "mlp/model_file.hpp"
#include "mlp_handles.hpp"

using namespace cellsplit;
using namespace cellsplit::mlp;

static_assert(CELLSPLIT_MAX_LAYERS == kMaxLayers && CELLSPLIT_ENSEMBLE == kAllNets);

namespace {

Model& enter(cellsplit_mlp* handle) {
  required(handle, "the model").model.context().begin_call();
  return handle->model;
}

Training read_training(Model& model, const cellsplit_train_options& options) {
  constexpr int kEpochs = 100;
  constexpr int kBatch = 32;
  constexpr double kAdamRate = 0.001;
  constexpr double kSgdRate = 0.01;
  const Optimizer optimizer = read_enum(options.optimizer, Optimizer::sgd, "the optimizer");
  if (!(options.momentum >= 0 && options.momentum < 1)) {
    fail(Status::invalid_argument, "momentum is ", options.momentum, "; it must be at least 0 and below 1");
  }
  if (options.momentum != 0 && optimizer != Optimizer::sgd) {
    fail(Status::invalid_argument, "momentum is for SGD, but the optimizer is Adam");
  }
  if (options.learning_rates != nullptr) {
    model.context().require_array(options.learning_rates, model.nets().count, Memory::host, "learning_rates");
  }
  return {.schedule = {.optimizer = optimizer,
                       .batch = or_default(in_range(options.batch, 0, INT32_MAX, "batch"), kBatch),
                       .shuffle = options.in_order == 0,
                       .momentum = options.momentum,
                       .target_loss =
                           or_default(in_range(options.target_loss, 0, HUGE_VAL, "the target loss"), -1)},
          .epochs = or_default(in_range(options.epochs, 0, INT32_MAX, "epochs"), kEpochs),
          .rate = or_default(options.learning_rate, optimizer == Optimizer::adam ? kAdamRate : kSgdRate),
          .rates = options.learning_rates};
}

cellsplit_member_state state_of(const Member& member, double target_loss) {
  if (member.diverged) return CELLSPLIT_DIVERGED;
  return has_reached(member, target_loss) ? CELLSPLIT_REACHED_TARGET : CELLSPLIT_TRAINING;
}

cellsplit_train_stats stats_of(Model& model) {
  cellsplit_train_stats stats{.best_member = -1, .best_loss = HUGE_VAL};
  for (int k = 0; const Member& member : model.members()) {
    const cellsplit_member_state state = state_of(member, model.target_loss());
    stats.diverged += state == CELLSPLIT_DIVERGED ? 1 : 0;
    stats.reached_target += state == CELLSPLIT_REACHED_TARGET ? 1 : 0;
    if (!member.diverged && member.loss < stats.best_loss) {
      stats.best_member = k;
      stats.best_loss = member.loss;
    }
    ++k;
  }
  return stats;
}

}  // namespace

Nets cellsplit::read_nets(Context& context, const cellsplit_mlp_options& options, int count) {
  const size_t layers = in_range(options.layers, 1, kMaxLayers, "the number of layers");
  context.require_array(options.widths, layers + 1, Memory::host, "widths");
  std::vector<Activation> activations(layers, Activation::tanh);
  activations.back() = Activation::linear;
  for (size_t l = 0; options.activations != nullptr && l < layers; ++l) {
    activations[l] = read_enum(options.activations[l], Activation::relu, "an activation");
  }
  return {make_shape({options.widths, layers + 1}, activations, options.no_biases == 0,
                     read_enum(options.loss, Loss::cross_entropy, "the loss")),
          read_enum(options.precision, Precision::float64, "the precision"), count};
}

void cellsplit::write_weights(Context& context, const Nets& nets, Resident& weights, int net, double* out) {
  const auto [first, count] = nets.select(net);
  context.require_array(out, count * nets.parameters(), Memory::host, "weights");
  copy_as_doubles(weights, nets.precision, first * nets.parameters(), count * nets.parameters(), out);
}

cellsplit_mlp::cellsplit_mlp(Model made) : model(std::move(made)) {
  std::ranges::transform(model.nets().shape.activations, activations.begin(),
                         [](Activation activation) { return static_cast<cellsplit_activation>(activation); });
}

cellsplit_status cellsplit_dataset_init(cellsplit_dataset** out, cellsplit_context* context,
                                        const cellsplit_dataset_view* view) {
  return init_handle(out, [&] {
    const cellsplit_dataset_view given = read_struct(&required(view, "view"), "view");
    const DatasetView read{given.samples,
                           given.inputs,
                           given.outputs,
                           given.features,
                           given.targets,
                           given.classes,
                           read_enum(given.scaling, ScalingKind::standard, "the scaling"),
                           given.standardize_targets != 0};
    return cellsplit_dataset{std::make_shared<Dataset>(enter(context), read)};
  });
}

void cellsplit_dataset_free(cellsplit_dataset** dataset) { free_handle(dataset); }

cellsplit_status cellsplit_mlp_init(cellsplit_mlp** out, cellsplit_context* context,
                                    const cellsplit_mlp_options* options) {
  return init_handle(out, [&] {
    const std::shared_ptr<Context>& owner = enter(context);
    const cellsplit_mlp_options given = read_struct(&required(options, "options"), "options");
    const Nets nets = read_nets(*owner, given, or_default(given.members, 1));
    std::vector<uint64_t> seeds(nets.count);
    if (given.seeds != nullptr) {
      owner->require_array(given.seeds, seeds.size(), Memory::host, "seeds");
      std::copy_n(given.seeds, seeds.size(), seeds.begin());
    } else {
      std::iota(seeds.begin(), seeds.end(), given.seed);
    }
    Model model(owner, nets, seeds);
    draw_weights(owner->host(), nets, seeds, model.weights());
    return model;
  });
}

void cellsplit_mlp_free(cellsplit_mlp** mlp) { free_handle(mlp); }

cellsplit_status cellsplit_mlp_describe(const cellsplit_mlp* mlp, cellsplit_mlp_info* info) {
  return guarded([&] {
    const Model& model = required(mlp, "the model").model;
    const Nets& nets = model.nets();
    write_struct(info,
                 {.layers = nets.shape.layers,
                  .widths = nets.shape.widths,
                  .activations = mlp->activations.data(),
                  .no_biases = nets.shape.biases ? 0 : 1,
                  .loss = static_cast<cellsplit_loss>(nets.shape.loss),
                  .precision = static_cast<cellsplit_precision>(nets.precision),
                  .members = nets.count,
                  .inputs = nets.shape.inputs(),
                  .outputs = nets.shape.outputs(),
                  .parameters = nets.parameters(),
                  .scaling = static_cast<cellsplit_scaling>(model.scaling ? model.scaling->features.kind
                                                                          : ScalingKind::none)},
                 "info");
  });
}

cellsplit_status cellsplit_mlp_train(cellsplit_mlp* mlp, cellsplit_dataset* dataset,
                                     const cellsplit_train_options* options, double* losses,
                                     cellsplit_train_stats* stats) {
  return guarded([&] {
    Model& model = enter(mlp);
    const cellsplit_train_options given = read_struct(options, "options");
    const Training training = read_training(model, given);
    if (losses != nullptr) {
      model.context().require_array(losses, size_t{1} * training.epochs * model.nets().count, Memory::host,
                                    "losses");
    }
    if (stats != nullptr) check_struct_size(stats->size, "stats");
    model.train(*required(dataset, "the data set").dataset, training, read_watch(given.watch), losses);
    if (stats != nullptr) write_struct(stats, stats_of(model), "stats");
  });
}

cellsplit_status cellsplit_mlp_members(cellsplit_mlp* mlp, cellsplit_member* members) {
  return guarded([&] {
    Model& model = required(mlp, "the model").model;
    model.context().require_array(members, model.nets().count, Memory::host, "members");
    std::ranges::transform(model.members(), members, [&](const Member& member) {
      return cellsplit_member{member.seed, member.epochs, member.loss, state_of(member, model.target_loss())};
    });
  });
}

cellsplit_status cellsplit_mlp_evaluate(cellsplit_mlp* mlp, cellsplit_dataset* dataset, double* losses) {
  return guarded([&] {
    Model& model = enter(mlp);
    model.context().require_array(losses, model.nets().count, Memory::host, "losses");
    model.evaluate(*required(dataset, "the data set").dataset, losses);
  });
}

cellsplit_status cellsplit_mlp_predict(cellsplit_mlp* mlp, int member, const double* features, int samples,
                                       double* predictions) {
  return guarded([&] {
    Model& model = enter(mlp);
    const size_t count = in_range(samples, 0, INT32_MAX, "the number of samples");
    model.context().require_array(features, count * model.nets().shape.inputs(), Memory::host, "features");
    model.context().require_array(predictions, count * model.nets().shape.outputs(), Memory::host,
                                  "predictions");
    model.predict(member, features, samples, predictions);
  });
}

cellsplit_status cellsplit_mlp_get_weights(cellsplit_mlp* mlp, int member, double* weights) {
  return guarded([&] {
    Model& model = required(mlp, "the model").model;
    write_weights(model.context(), model.nets(), model.weights(), member, weights);
  });
}

cellsplit_status cellsplit_mlp_set_weights(cellsplit_mlp* mlp, int member, const double* weights) {
  return guarded([&] {
    Model& model = enter(mlp);
    const Nets& nets = model.nets();
    model.context().require_array(weights, nets.select(member).count * nets.parameters(), Memory::host,
                                  "weights");
    model.set_weights(member, weights);
  });
}

cellsplit_status cellsplit_mlp_set_metadata(cellsplit_mlp* mlp, const char* key, const char* value) {
  return guarded([&] { set_metadata(required(mlp, "the model").model, &required(key, "key"), value); });
}

const char* cellsplit_mlp_metadata(const cellsplit_mlp* mlp, const char* key) {
  if (mlp == nullptr || key == nullptr) return nullptr;
  const auto found = mlp->model.metadata.find(key);
  return found != mlp->model.metadata.end() ? found->second.c_str() : nullptr;
}

cellsplit_status cellsplit_mlp_save(cellsplit_mlp* mlp, const char* path) {
  return guarded([&] { save_model(required(mlp, "the model").model, &required(path, "path")); });
}

cellsplit_status cellsplit_mlp_load(cellsplit_mlp** out, cellsplit_context* context, const char* path) {
  return init_handle(out, [&] { return load_model(enter(context), &required(path, "path")); });
}
