// A journal: each point that is recovered can be logged again and recovered again.
#include "fuzz.h"

#include "base/json.h"
#include "results/journal.h"

FUZZ(arena, input)
{
    jb_result_list points = {0}, again = {0};
    jb_error error;
    if (!jb_journal_parse(arena, "fuzz.journal", input, &points, &error) || points.count == 0)
        return;
    jb_text log = {.arena = arena};
    jb_text_append(&log, input.data, strcspn(AS_TEXT(arena, input), "\n"));
    JB_EACH (point, points) {
        jb_text_add(&log, "\n");
        jb_json_write(&log, &jb_result_shape, *point);
    }
    jb_text_add(&log, "\n");
    REQUIRE(jb_journal_parse(arena, "again", (jb_bytes){log.data, log.length}, &again, &error),
            error.message);
    REQUIRE(again.count == points.count, log.data);
}
