// The reports of `compare`. Each leaves it to the caller to check the stream. Without `all`,
// the table and the Markdown leave out unchanged points, and cut long lists short.
#pragma once

#include <stdio.h>

#include "report/compare/changes.h"

typedef void jb_changes_renderer(FILE *stream, const jb_changes *changes, bool all);

jb_changes_renderer jb_changes_write_table, jb_changes_write_markdown, jb_changes_write_junit,
    jb_changes_write_json;
