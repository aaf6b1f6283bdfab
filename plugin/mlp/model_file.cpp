#include "mlp/model_file.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <iomanip>

#include "digest.hpp"
#include "io/source.hpp"

namespace cellsplit::mlp {
namespace {

constexpr std::string_view kOwnPrefix = "cellsplit.";
constexpr const char* kFormatKey = "cellsplit.format";
constexpr const char* kChecksumKey = "cellsplit.checksum";
constexpr const char* kLossKey = "cellsplit.loss";
constexpr std::string_view kFormat = "1";

constexpr std::array kActivationNames = {"linear", "sigmoid", "tanh", "relu"};
constexpr std::array kLossNames = {"squared_error", "cross_entropy"};
constexpr std::array kScalingNames = {"none", "min_max", "standard"};

using Shape = std::vector<uint64_t>;

std::string layer_name(int layer, const char* part) { return "layers." + std::to_string(layer) + "." + part; }
std::string activation_key(int layer) { return std::string(kOwnPrefix) + layer_name(layer, "activation"); }
std::string scaling_key(const std::string& matrix) { return std::string(kOwnPrefix) + matrix + ".scaling"; }
const char* type_name(Precision precision) { return precision == Precision::float32 ? "F32" : "F64"; }

// Of the contents rather than the layout, so that a file stays valid when another program rewrites it.
std::string checksum_of(const TensorFile& file) {
  std::vector<uint64_t> words;
  const auto add = [&](const auto& items) {
    const Hash128 hash = digest_bytes(items.data(), items.size() * sizeof items[0]);
    words.insert(words.end(), {hash.high, hash.low});
  };
  for (const auto& [key, value] : file.metadata) {
    if (key == kChecksumKey) continue;
    add(key);
    add(value);
  }
  for (const auto& [name, tensor] : file.tensors) {
    add(name);
    add(tensor.type);
    add(tensor.shape);
    add(tensor.bytes);
  }
  const Hash128 hash = digest(words);
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << std::hex << std::setfill('0') << std::setw(16) << hash.high << std::setw(16) << hash.low;
  return text.str();
}

// Calls visit(name, shape, offset, bytes) for each tensor of weights, with its place among a member's bytes.
template <class Visit>
void for_each_weight_tensor(const Nets& nets, const Visit& visit) {
  const NetShape& net = nets.shape;
  const size_t item = bytes_of(nets.precision);
  const auto visit_part = [&](const std::string& name, Shape shape, size_t begin, size_t end) {
    if (nets.count > 1) shape.insert(shape.begin(), nets.count);
    visit(name, shape, begin * item, (end - begin) * item);
  };
  for (int l = 0; l < net.layers; ++l) {
    const uint64_t inputs = net.widths[l];
    const uint64_t outputs = net.widths[l + 1];
    visit_part(layer_name(l, "weight"), {outputs, inputs}, net.offsets[l], net.bias_offset(l));
    if (net.biases) visit_part(layer_name(l, "bias"), {outputs}, net.bias_offset(l), net.offsets[l + 1]);
  }
}

template <class T>
constexpr const char* kListType = std::is_integral_v<T> ? "I64" : "F64";

template <class Items, class Field = std::identity>
Tensor list_of(const Items& items, Field field = {}) {
  using T = std::remove_cvref_t<decltype(std::invoke(field, items[0]))>;
  Tensor tensor{kListType<T>, {items.size()}};
  for (const auto& item : items)
    tensor.bytes.append(reinterpret_cast<const char*>(&std::invoke(field, item)), sizeof(T));
  return tensor;
}

void add_scaler(TensorFile& file, const std::string& matrix, const Scaler& scaler) {
  file.metadata[scaling_key(matrix)] = kScalingNames[static_cast<int>(scaler.kind)];
  if (scaler.kind != ScalingKind::standard) return;
  file.tensors[matrix + ".mean"] = list_of(scaler.means);
  file.tensors[matrix + ".deviation"] = list_of(scaler.deviations);
}

// Takes a model out of a file, checking each part.
class Unpacker {
 public:
  explicit Unpacker(TensorFile file) : file_(std::move(file)) {
    if (!file_.metadata.contains(kFormatKey)) io::reject("it is damaged, or not a cellsplit model");
    if (text(kFormatKey) != kFormat)
      io::reject("its format version is not ", kFormat, "; a newer cellsplit may read it");
    if (text(kChecksumKey) != checksum_of(file_)) io::reject("it is damaged: its checksum does not match");
  }

  [[nodiscard]] Model model(const std::shared_ptr<Context>& context) const {
    const Nets nets = read_nets();
    Model model(context, nets, list<uint64_t>("members.seed", nets.count));
    const auto epochs = list<int64_t>("members.epochs", nets.count);
    const auto losses = list<double>("members.loss", nets.count);
    for (int k = 0; Member & member : model.change_members()) {
      member.epochs = epochs[k];
      member.loss = losses[k++];
      member.diverged = member.epochs > 0 && !std::isfinite(member.loss);
    }
    for_each_weight_tensor(nets,
                           [&](const std::string& name, const Shape& shape, size_t offset, size_t bytes) {
      const char* from = bytes_of_tensor(name, type_name(nets.precision), shape).data();
      char* to = model.weights().change<char>() + offset;
      for (int k = 0; k < nets.count; ++k)
        std::memcpy(to + (k * nets.bytes_each()), from + (k * bytes), bytes);
    });
    if (file_.metadata.contains(scaling_key("features"))) {
      model.scaling = {scaler("features", nets.shape.inputs()), scaler("targets", nets.shape.outputs())};
    }
    model.metadata = file_.metadata;
    std::erase_if(model.metadata, [](const auto& entry) { return entry.first.starts_with(kOwnPrefix); });
    return model;
  }

 private:
  [[nodiscard]] const std::string& text(const std::string& key) const {
    if (!file_.metadata.contains(key)) io::reject("it lacks the key ", key);
    return file_.metadata.at(key);
  }

  template <class Enum, class Names>
  [[nodiscard]] Enum choice(const std::string& key, const Names& names) const {
    const auto found = std::find(names.begin(), names.end(), text(key));
    if (found == names.end()) io::reject("its ", key, " is unknown");
    return static_cast<Enum>(found - names.begin());
  }

  [[nodiscard]] const Tensor& tensor(const std::string& name) const {
    if (!file_.tensors.contains(name)) io::reject("it lacks the tensor ", name);
    return file_.tensors.at(name);
  }

  [[nodiscard]] const std::string& bytes_of_tensor(const std::string& name, const char* type,
                                                   const Shape& shape) const {
    const Tensor& found = tensor(name);
    if (found.type != type || found.shape != shape)
      io::reject("its tensor ", name, " has the wrong type or shape");
    return found.bytes;
  }

  template <class T>
  [[nodiscard]] std::vector<T> list(const std::string& name, uint64_t count) const {
    const std::string& bytes = bytes_of_tensor(name, kListType<T>, {count});
    std::vector<T> items(count);
    std::memcpy(items.data(), bytes.data(), bytes.size());
    return items;
  }

  [[nodiscard]] int extent(const std::string& name, size_t from_end) const {
    const Shape& shape = tensor(name).shape;
    if (shape.size() < from_end) io::reject("its tensor ", name, " has the wrong shape");
    return static_cast<int>(std::min<uint64_t>(shape[shape.size() - from_end], INT32_MAX));
  }

  [[nodiscard]] Nets read_nets() const {
    const std::string first = layer_name(0, "weight");
    std::vector<int> widths = {extent(first, 1)};
    std::vector<Activation> activations;
    for (int l = 0; file_.tensors.contains(layer_name(l, "weight")); ++l) {
      widths.push_back(extent(layer_name(l, "weight"), 2));
      activations.push_back(choice<Activation>(activation_key(l), kActivationNames));
    }
    const bool biases = file_.tensors.contains(layer_name(0, "bias"));
    return {make_shape(widths, activations, biases, choice<Loss>(kLossKey, kLossNames)),
            tensor(first).type == "F32" ? Precision::float32 : Precision::float64, extent("members.seed", 1)};
  }

  [[nodiscard]] Scaler scaler(const std::string& matrix, int columns) const {
    const auto kind = choice<ScalingKind>(scaling_key(matrix), kScalingNames);
    if (kind != ScalingKind::standard) return {kind};
    return {kind, list<double>(matrix + ".mean", columns), list<double>(matrix + ".deviation", columns)};
  }

  TensorFile file_;
};

}  // namespace

void set_metadata(Model& model, const std::string& key, const char* value) {
  if (key.starts_with(kOwnPrefix)) {
    fail(Status::invalid_argument, "metadata keys that start with \"", kOwnPrefix, "\" are the library's");
  }
  if (value == nullptr) {
    model.metadata.erase(key);
    return;
  }
  if (!is_utf8(key) || !is_utf8(value))
    fail(Status::invalid_argument, "the metadata \"", key, "\" is not UTF-8");
  if (model.metadata.size() >= kMaxMetadataKeys && !model.metadata.contains(key))
    fail(Status::limit_exceeded, "a model may have at most ", kMaxMetadataKeys, " metadata keys");
  model.metadata[key] = value;
}

void save_model(Model& model, const std::string& path) {
  const Nets& nets = model.nets();
  TensorFile file{.metadata = model.metadata};
  file.metadata[kFormatKey] = kFormat;
  file.metadata[kLossKey] = kLossNames[static_cast<int>(nets.shape.loss)];
  for (int l = 0; l < nets.shape.layers; ++l) {
    file.metadata[activation_key(l)] = kActivationNames[static_cast<int>(nets.shape.activations[l])];
  }
  for_each_weight_tensor(nets, [&](const std::string& name, const Shape& shape, size_t offset, size_t bytes) {
    Tensor& tensor = file.tensors[name] = {type_name(nets.precision), shape};
    const char* from = model.weights().read<char>() + offset;
    for (int k = 0; k < nets.count; ++k) tensor.bytes.append(from + (k * nets.bytes_each()), bytes);
  });
  file.tensors["members.seed"] = list_of(model.members(), &Member::seed);
  file.tensors["members.epochs"] = list_of(model.members(), &Member::epochs);
  file.tensors["members.loss"] = list_of(model.members(), &Member::loss);
  if (model.scaling) {
    add_scaler(file, "features", model.scaling->features);
    add_scaler(file, "targets", model.scaling->targets);
  }
  file.metadata[kChecksumKey] = checksum_of(file);
  write_safetensors(file, path);
}

Model load_model(const std::shared_ptr<Context>& context, const std::string& path) {
  try {
    return Unpacker(read_safetensors(context->host(), path)).model(context);
  } catch (const Error& error) {
    if (error.status() != Status::invalid_file && error.status() != Status::invalid_argument) throw;
    fail(Status::invalid_file, "cannot load the model ", io::display_name(path), ": ", error.what());
  }
}

}  // namespace cellsplit::mlp
