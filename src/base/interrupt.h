// Ctrl-C, SIGTERM and SIGHUP as a flag that long waits poll, so that finished work can be saved.
#pragma once

#include "base/error.h"

// From now on the first signal sets the flag and a later one ends the process.
bool jb_interrupt_catch(jb_error *error);
bool jb_interrupt_pending(void);

// Fails with JB_EXIT_INTERRUPTED once the flag is set.
bool jb_interrupt_check(jb_error *error);
