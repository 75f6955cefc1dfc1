// Inside { } and [ ], YAML cuts plain text at every comma. These find the cuts that nobody meant.
#pragma once

#include "spec/node.h"

// Says that a value was cut after `first_part`. Returns false.
bool jb_commas_refuse(const jb_node *first_part, jb_error *error);

// For a scalar, and for a finished list, inside brackets.
bool jb_commas_check_scalar(const jb_node *scalar, jb_error *error);
bool jb_commas_check_list(const jb_node *list, jb_error *error);
