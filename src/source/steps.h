// The steps of preparation, in their order.
#pragma once

#include "source/model.h"
#include "source/prepare.h"

// host.c: finds what only the host can have.
void jb_code_base_find_host(jb_code_base *code, const jb_prepare_input *input);

// select.c: decides what stays.
void jb_code_base_select(jb_code_base *code, const jb_prepare_input *input);

// emit.c: fills in the text without what does not stay, the libraries and the missing headers.
void jb_code_base_emit(const jb_code_base *code, const jb_prepare_input *input,
                       jb_device_code *prepared);
