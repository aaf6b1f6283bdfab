// The command line. This thin layer keeps CLI11, which is slow to compile, in one source file.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace cellsplit::command {

class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}

  Option& required();
  Option& range(double low, double high);

 private:
  CLI::Option* option_;
};

// The options of one subcommand. A name without dashes is positional. Each value must outlive the parse,
// and keeps its default unless the option is given.
class Arguments {
 public:
  explicit Arguments(CLI::App& app, const char* heading = "Options") : app_(&app), heading_(heading) {}

  // The same options, with new ones listed under another heading in the help.
  [[nodiscard]] Arguments under(const char* heading) const { return Arguments(*app_, heading); }

  // T is std::string, std::vector<std::string>, int, uint64_t or double.
  template <class T>
  Option option(const std::string& names, const std::string& placeholder, T& value, const std::string& help);

  void flag(const std::string& names, bool& value, const std::string& help);
  void choice(const std::string& names, int& value, const std::vector<std::pair<std::string, int>>& choices,
              const std::string& help);

  // Makes two options that have been added exclude each other.
  void either(const std::string& first, const std::string& second);

 private:
  CLI::App* app_;
  const char* heading_;
};

class Session;

// Runs a subcommand, and returns its exit status.
using Action = std::function<int(Session&)>;

struct Subcommand {
  const char* name;
  const char* summary;
  const char* examples;               // lines for the end of its help
  Action (*declare)(Arguments args);  // adds the options, and returns the action that reads them
};

// Returns the chosen action, or an empty one after printing the help or the version. Throws a Failure on
// bad usage. `declare_common` adds the options that every subcommand has.
Action parse_command_line(int argc, char** argv, const std::vector<Subcommand>& subcommands,
                          const std::function<void(Arguments)>& declare_common);

}  // namespace cellsplit::command
