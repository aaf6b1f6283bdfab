#include "text_set.hpp"

#include <array>
#include <span>

namespace cellsplit::command {
namespace {

constexpr uint64_t kPositionMask = (uint64_t{1} << 48) - 1;

uint64_t make_slot(uint64_t hash, size_t position) { return (hash & ~kPositionMask) | position; }

}  // namespace

bool TextSet::insert(std::string_view text, uint64_t hash) {
  size_t at = home(hash);
  for (; slots_[at] != 0; at = after(at)) {
    const size_t position = slots_[at] & kPositionMask;
    if (slots_[at] == make_slot(hash, position) && text == &texts_[position]) return false;
  }
  slots_[at] = make_slot(hash, texts_.size());
  texts_.append(text).push_back('\0');
  if (++size_ > slots_.size() / 4 * 3) grow();
  return true;
}

// Working from the texts lets the old slots go first. Batches overlap the cache misses.
void TextSet::grow() {
  const size_t count = 2 * slots_.size();
  slots_ = std::vector<uint64_t>();
  slots_.resize(count);
  std::array<std::pair<uint64_t, size_t>, 32> batch;
  for (size_t next = 1; next < texts_.size();) {
    size_t filled = 0;
    for (; filled < batch.size() && next < texts_.size(); ++filled) {
      const std::string_view text = &texts_[next];
      batch[filled] = {hash(text), next};
      prefetch(batch[filled].first);
      next += text.size() + 1;
    }
    for (const auto& [its_hash, position] : std::span(batch).first(filled)) {
      size_t at = home(its_hash);
      while (slots_[at] != 0) at = after(at);
      slots_[at] = make_slot(its_hash, position);
    }
  }
}

}  // namespace cellsplit::command
