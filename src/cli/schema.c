#include "spec/schema.h"

#include <stdio.h>

#include "base/json.h"
#include "cli/cli.h"

bool jb_command_schema(jb_invocation *invocation, bool *finding, jb_error *error)
{
    (void)error;
    *finding = false;
    jb_text text = {.arena = &invocation->arena};
    jb_json_print(&text, jb_spec_schema(), JSON_INDENT(2));
    puts(text.data);
    return true;
}
