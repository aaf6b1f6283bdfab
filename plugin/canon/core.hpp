#pragma once

#include "canon/piece.hpp"
#include "canon/symmetries.hpp"

namespace cellsplit {

// Like label_piece, for a connected piece that is its own remainder: by vertex invariants where they split
// its smallest cell, and else by search.
Symmetries label_core(const Effort& effort, const Piece& core, std::span<int> lab);

}  // namespace cellsplit
