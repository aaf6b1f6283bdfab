#pragma once

#include "common/hash.hpp"
#include "graph/host_rows.hpp"

namespace cellsplit {

// A bundle is all arcs from one vertex to another. Bundles with the same multiset of labels get the same
// number, from 1 up, in an order that does not depend on vertex numbers.
class Bundles {
 public:
  enum class Of { loops, other_arcs };

  Bundles(Host& host, const ListedRows& listed, Of which);

  // Of the bundle that fills [begin, end).
  [[nodiscard]] uint32_t number(size_t begin, size_t end) const {
    return numbers_.empty() ? static_cast<uint32_t>(end - begin) : numbers_[begin];
  }

  // Identifies what the numbers stand for. Zero without labels, when a number is the bundle's size.
  [[nodiscard]] Hash128 digest() const { return digest_; }

 private:
  HostArray<uint32_t> numbers_;
  Hash128 digest_;
};

}  // namespace cellsplit
