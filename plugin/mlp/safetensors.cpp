#include "mlp/safetensors.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>

#include "io/output.hpp"
#include "io/source.hpp"

namespace cellsplit::mlp {
namespace {

using nlohmann::json;

static_assert(std::endian::native == std::endian::little);

constexpr uint64_t kMaxHeaderBytes = 100'000'000;  // the format's own limit
constexpr const char* kMetadataKey = "__metadata__";

// Memory grows with the bytes that arrive, whatever the header claims.
std::string read_exactly(io::Source& source, uint64_t count) {
  constexpr uint64_t kPart = uint64_t{1} << 20;
  std::string bytes;
  for (size_t have = 0; have < count;) {
    bytes.resize(std::min(count, have + kPart));
    const size_t got = source.read(&bytes[have], bytes.size() - have);
    if (got == 0) io::reject("it is cut short");
    have += got;
  }
  return bytes;
}

uint64_t bytes_in(const Tensor& tensor) {
  if (tensor.type != "F32" && tensor.type != "F64" && tensor.type != "I64")
    io::reject("a tensor has an unknown type");
  uint64_t bytes = tensor.type == "F32" ? 4 : 8;
  for (const uint64_t extent : tensor.shape) {
    if (__builtin_mul_overflow(bytes, extent, &bytes)) io::reject("a tensor is impossibly large");
  }
  return bytes;
}

// Parsed brackets take nearly a hundred times their size, so it stops at far more items than a model has.
json parse_header(const std::string& text) {
  constexpr size_t kMostItems = 8 * kMaxMetadataKeys;
  size_t items = 0;
  return json::parse(text, [&](int /*depth*/, json::parse_event_t /*event*/, json& /*item*/) {
    if (++items > kMostItems) io::reject("its header has too many entries");
    return true;
  });
}

TensorFile read_contents(io::Source& source, const json& header) {
  TensorFile file;
  std::multimap<std::pair<uint64_t, uint64_t>, Tensor*> by_place;
  for (const auto& [name, entry] : header.get_ref<const json::object_t&>()) {
    if (name == kMetadataKey) {
      entry.get_to(file.metadata);
      continue;
    }
    Tensor& tensor = file.tensors[name];
    entry.at("dtype").get_to(tensor.type);
    entry.at("shape").get_to(tensor.shape);
    by_place.emplace(entry.at("data_offsets").get<std::pair<uint64_t, uint64_t>>(), &tensor);
  }
  uint64_t position = 0;
  for (const auto& [place, tensor] : by_place) {
    if (place.first != position || place.second - position != bytes_in(*tensor)) {
      io::reject("its tensors do not fit their offsets");
    }
    tensor->bytes = read_exactly(source, place.second - position);
    position = place.second;
  }
  if (char extra = 0; source.read(&extra, 1) != 0) io::reject("it has bytes after its last tensor");
  return file;
}

}  // namespace

bool is_utf8(const std::string& text) {
  try {
    return !json(text).dump().empty();
  } catch (const json::type_error&) {
    return false;
  }
}

void write_safetensors(const TensorFile& file, const std::string& path) {
  json header;
  header[kMetadataKey] = file.metadata;
  std::vector<const Tensor*> in_order;
  uint64_t position = 0;
  for (const bool narrow : {false, true}) {  // wide types first keeps every tensor aligned
    for (const auto& [name, tensor] : file.tensors) {
      if ((tensor.type == "F32") != narrow) continue;
      const uint64_t end = position + tensor.bytes.size();
      header[name] = {{"dtype", tensor.type}, {"shape", tensor.shape}, {"data_offsets", {position, end}}};
      in_order.push_back(&tensor);
      position = end;
    }
  }
  std::string text = header.dump();
  text.append(-text.size() % sizeof(uint64_t), ' ');
  const uint64_t length = text.size();
  if (length > kMaxHeaderBytes) {
    fail(Status::limit_exceeded, "the metadata passes the limit of ", kMaxHeaderBytes, " bytes");
  }

  io::Output output(path);
  output.buffer().append(reinterpret_cast<const char*>(&length), sizeof length).append(text);
  for (const Tensor* tensor : in_order) {
    output.buffer() += tensor->bytes;
    output.drain();
  }
  output.commit();
}

TensorFile read_safetensors(const Host& host, const std::string& path) {
  const Watch unwatched;
  const std::unique_ptr<io::Source> source = io::open_file(host, unwatched, path);
  uint64_t length = 0;
  std::memcpy(&length, read_exactly(*source, sizeof length).data(), sizeof length);
  if (length > kMaxHeaderBytes) io::reject("it is not a safetensors file");
  const std::string text = read_exactly(*source, length);
  // The parser would stop at a zero byte, and skip a tab.
  if (std::ranges::any_of(text, [](unsigned char byte) { return byte < ' '; }))
    io::reject("its header is damaged");
  try {
    return read_contents(*source, parse_header(text));
  } catch (const json::exception&) {
    io::reject("its header is damaged");
  }
}

}  // namespace cellsplit::mlp
