// `--only`.
#pragma once

#include "plan/plan.h"

// Marks the filters that name something in the spec.
void jb_filters_mark(jb_filters filters, const jb_spec *spec);

bool jb_filters_keep(jb_filters filters, const jb_work_choice *choice,
                     const jb_device_facts *device);
