#include "json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace cellsplit::command {
namespace {

// Replacing bad bytes with one mark would make different names alike.
std::string latin1_to_utf8(std::string_view text) {
  std::string converted;
  for (const unsigned char byte : text) {
    if (byte >= 0x80) converted += static_cast<char>(0xc0 | byte >> 6);
    converted += static_cast<char>(byte >= 0x80 ? 0x80 | (byte & 0x3f) : byte);
  }
  return converted;
}

}  // namespace

Json::Json(std::string_view text) {
  try {
    text_ = nlohmann::json(text).dump();
  } catch (const nlohmann::json::type_error&) {
    text_ = nlohmann::json(latin1_to_utf8(text)).dump();
  }
}

std::string to_utf8(std::string_view text) {
  const bool is_ascii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
  return is_ascii ? std::string(text) : nlohmann::json::parse(Json(text).text()).get<std::string>();
}

Json::Json(double number) : text_(nlohmann::json(number).dump()) {}

Json& Json::append(std::string_view member) {
  const char close = text_.back();
  text_.pop_back();
  if (text_.size() > 1) text_ += ',';
  text_.append(member) += close;
  return *this;
}

}  // namespace cellsplit::command
