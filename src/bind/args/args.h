// Args of any kind. Private to bind/.
#pragma once

#include "bind/binding.h"

// Lists the job's buffers and constants.
bool jb_args_declare(jb_binding *binding);

// Turns a value into the bytes of a parameter of that type.
bool jb_args_pass(jb_binding *binding, jb_value value, const jb_type_facts *type,
                  jb_parameter *parameter);
