// JSON text, built in order. Only json.cpp sees the JSON library, which is slow to compile.
#pragma once

#include <concepts>
#include <string>
#include <string_view>

namespace cellsplit::command {

// Text that is not UTF-8 is taken as Latin-1.
std::string to_utf8(std::string_view text);

// Json::object().set("cells", 3).set("names", Json::list().add("a")).text()
class Json {
 public:
  static Json object() { return {'{', '}'}; }
  static Json list() { return {'[', ']'}; }

  template <class Items>
  static Json list_of(const Items& items) {
    Json all = list();
    for (const auto& item : items) all.add(item);
    return all;
  }

  // Text that is not UTF-8 is taken as Latin-1.
  Json(std::string_view text);
  Json(const char* text) : Json(std::string_view(text)) {}
  Json(const std::string& text) : Json(std::string_view(text)) {}
  Json(bool truth) : text_(truth ? "true" : "false") {}
  Json(double number);  // null unless finite
  template <std::integral Number>
  Json(Number number) : text_(std::to_string(number)) {}

  Json& set(std::string_view key, const Json& value) { return append(Json(key).text_ + ':' + value.text_); }
  Json& add(const Json& value) { return append(value.text_); }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  Json(char open, char close) : text_{open, close} {}
  Json& append(std::string_view member);

  std::string text_;
};

}  // namespace cellsplit::command
