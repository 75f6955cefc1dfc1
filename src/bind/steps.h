// A job's steps, with their arguments checked against the real signatures. Private to bind/.
#pragma once

#include "bind/binding.h"

bool jb_steps_bind(jb_binding *binding);
