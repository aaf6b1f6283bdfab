#pragma once

#include "canon/piece.hpp"
#include "canon/symmetries.hpp"

namespace cellsplit {

// Writes the piece's canonical labeling to `lab`, and returns its group.
//
// The piece's remainder falls into components. Those that share their cells with others are smaller pieces,
// and are labeled in the same way and then sorted; this alone deals with twins, trees and repeated parts. A
// component that has its cells to itself is a core, and needs a search.
Symmetries label_piece(const Effort& effort, const Piece& piece, std::span<int> lab);

}  // namespace cellsplit
