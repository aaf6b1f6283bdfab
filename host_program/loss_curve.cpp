#include "loss_curve.hpp"

#include <algorithm>
#include <cmath>

#include "table_model.hpp"

namespace cellsplit::command {
namespace {

constexpr int kHeight = 9;
constexpr size_t kWidth = 60;
constexpr size_t kMargin = 10;

double level_of(double loss) { return std::log(std::clamp(loss, 1e-12, 1e30)); }

std::string right_aligned(const std::string& text, size_t width) {
  return std::string(width - std::min(width, text.size()), ' ') + text;
}

}  // namespace

void LossCurve::write_csv(Output& out) const {
  constexpr int kDigits = 7;
  out << round_name << (points[0].held_out_loss ? ",loss,held_out_loss\n" : ",loss\n");
  for (const Point& point : points) {
    out << point.round << ',' << number_text(point.loss, kDigits);
    if (point.held_out_loss) out << ',' << number_text(*point.held_out_loss, kDigits);
    out << '\n';
  }
}

std::string LossCurve::chart() const {
  if (points.size() < 2) return "";
  struct Mark {
    size_t x;
    double level;
    char sign;
  };
  std::vector<Mark> marks;
  for (size_t x = 0; x < kWidth; ++x) {
    const Point& point = points[((x * (points.size() - 1)) + (kWidth / 2)) / (kWidth - 1)];
    if (point.held_out_loss) marks.push_back({x, level_of(*point.held_out_loss), 'o'});
    marks.push_back({x, level_of(point.loss), '*'});
  }
  const auto [lowest, highest] = std::ranges::minmax(marks, {}, &Mark::level);
  const double step = std::max(highest.level - lowest.level, 1e-9) / (kHeight - 1);
  std::vector<std::string> lines(kHeight);
  for (const Mark& mark : marks) {
    std::string& line = lines[std::lround((highest.level - mark.level) / step)];
    line.resize(mark.x + 1, ' ');
    line.back() = mark.sign;
  }

  std::string text;
  for (int y = 0; y < kHeight; ++y) {
    const std::string label = y % 2 == 0 ? number_text(std::exp(highest.level - (y * step)), 3) : "";
    text += right_aligned(label, kMargin) + " |" + lines[y] + '\n';
  }
  const std::string first = round_name + ' ' + std::to_string(points.front().round) + "    * training loss" +
                            (points[0].held_out_loss ? "   o held out" : "");
  return text + std::string(kMargin, ' ') + " +" + std::string(kWidth, '-') + '\n' +
         std::string(kMargin + 2, ' ') + first +
         right_aligned(std::to_string(points.back().round), kWidth - first.size()) + '\n';
}

}  // namespace cellsplit::command
