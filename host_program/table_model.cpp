#include "table_model.hpp"

#include <algorithm>
#include <charconv>

#include "session.hpp"

namespace cellsplit::command {
namespace {

constexpr std::pair<const char*, std::vector<std::string> ModelNames::*> kLists[] = {
    {"features", &ModelNames::features}, {"target", &ModelNames::target}, {"classes", &ModelNames::classes}};

}  // namespace

ModelNames ModelNames::of(const Mlp& mlp) {
  ModelNames names;
  for (const auto& [key, member] : kLists) {
    std::vector<std::string>& list = names.*member;
    if (const char* lines = cellsplit_mlp_metadata(mlp, key))
      for_each_line(lines, [&](std::string_view line) { list.emplace_back(line); });
  }
  const cellsplit_mlp_info info = info_of(mlp);
  const auto fits = [](const auto& list, size_t size) { return list.empty() || list.size() == size; };
  if (!fits(names.features, info.inputs) || !fits(names.classes, info.outputs) || !fits(names.target, 1))
    throw Failure("the model's column and class names do not fit its net", CELLSPLIT_INVALID_FILE);
  return names;
}

void ModelNames::store_in(const Mlp& mlp) const {
  for (const auto& [key, member] : kLists) {
    std::string lines;
    for (const std::string& name : this->*member) (lines += lines.empty() ? "" : "\n") += name;
    check(cellsplit_mlp_set_metadata(mlp, key, lines.empty() ? nullptr : lines.c_str()));
  }
}

cellsplit_mlp_info info_of(const Mlp& mlp) {
  auto info = sized<cellsplit_mlp_info>();
  check(cellsplit_mlp_describe(mlp, &info));
  return info;
}

std::vector<double> predict(const Mlp& mlp, std::span<const double> features) {
  const cellsplit_mlp_info info = info_of(mlp);
  const size_t rows = features.size() / info.inputs;
  std::vector<double> outputs(rows * info.outputs);
  check(cellsplit_mlp_predict(mlp, CELLSPLIT_ENSEMBLE, features.data(), static_cast<int>(rows),
                              outputs.data()));
  return outputs;
}

size_t likeliest(std::span<const double> probabilities) {
  return std::ranges::max_element(probabilities) - probabilities.begin();
}

std::string number_text(double value, int digits) {
  char text[32];
  return {text, std::to_chars(text, std::end(text), value, std::chars_format::general, digits).ptr};
}

}  // namespace cellsplit::command
