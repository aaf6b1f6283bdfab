#include "canon/symmetries.hpp"

#include <gmpxx.h>

#include <cmath>
#include <map>
#include <numbers>

#include "common/error.hpp"
#include "common/host_array.hpp"

namespace cellsplit {
namespace {

std::map<int, size_t> multiplicities(const std::vector<int>& values) {
  std::map<int, size_t> counts;
  for (const int value : values) ++counts[value];
  return counts;
}

}  // namespace

void GroupOrder::multiply(const GroupOrder& other) {
  factors.insert(factors.end(), other.factors.begin(), other.factors.end());
  factorials.insert(factorials.end(), other.factorials.begin(), other.factorials.end());
}

double GroupOrder::log10() const {
  double sum = 0;
  for (const int factor : factors) sum += std::log10(factor);
  for (int sign = 0; const int k : factorials) sum += lgamma_r(k + 1.0, &sign) / std::numbers::ln10;
  return sum;
}

std::string GroupOrder::decimal() const {
  constexpr double kMostDigits = 2e8;
  if (log10() > kMostDigits)
    fail(Status::limit_exceeded, "the group order has ", std::llround(log10()), " digits; the limit is ",
         std::llround(kMostDigits));
  // GMP aborts when it gets no memory, so find out first whether there is enough.
  constexpr double kBytesPerDigit = 8;
  Host alone;
  HostArray<char>().reset(alone, static_cast<size_t>(kBytesPerDigit * log10()));

  std::vector<mpz_class> terms = {1};
  const auto add_power = [&](const mpz_class& base, size_t exponent) {
    mpz_pow_ui(terms.emplace_back().get_mpz_t(), base.get_mpz_t(), exponent);
  };
  for (const auto& [factor, count] : multiplicities(factors)) add_power(factor, count);
  for (const auto& [k, count] : multiplicities(factorials)) add_power(mpz_class::factorial(k), count);
  // In pairs, because a running product would take quadratic time.
  for (size_t step = 1; step < terms.size(); step *= 2) {
    for (size_t i = 0; i + step < terms.size(); i += 2 * step) terms[i] *= terms[i + step];
  }
  return terms[0].get_str();
}

void Generators::append(const Generators& others) {
  for (const size_t end : others.ends) ends.push_back(points.size() + end);
  points.insert(points.end(), others.points.begin(), others.points.end());
  images.insert(images.end(), others.images.begin(), others.images.end());
}

}  // namespace cellsplit
