// How a job's buffers get their initial and expected contents. Private to bind/.
#pragma once

#include "bind/binding.h"

// Starts the builds that they are sure to need.
void jb_fillings_submit(const jb_binder *binder, const jb_work *work);

bool jb_fillings_bind(jb_binding *binding);
