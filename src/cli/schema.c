#include "spec/schema.h"

#include <stdio.h>
#include <stdlib.h>

#include "cli/cli.h"

bool jb_command_schema(jb_invocation *invocation, bool *finding, jb_error *error)
{
    (void)invocation, (void)error;
    *finding = false;
    json_t *schema = jb_spec_schema();
    char *text = jb_memory_checked(json_dumps(schema, JSON_INDENT(2)));
    puts(text);
    free(text);
    json_decref(schema);
    return true;
}
