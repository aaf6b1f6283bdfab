// Each subcommand has a file of its own, and a line here and in main.cpp.
#pragma once

#include "arguments.hpp"

namespace cellsplit::command {

Subcommand info_subcommand();
Subcommand count_subcommand();
Subcommand refine_subcommand();
Subcommand canon_subcommand();
Subcommand uniq_subcommand();
Subcommand iso_subcommand();
Subcommand aut_subcommand();
Subcommand train_subcommand();
Subcommand evolve_subcommand();
Subcommand predict_subcommand();

}  // namespace cellsplit::command
