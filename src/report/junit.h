// JUnit XML, as Jenkins, GitLab and GitHub's test reporters read it.
#pragma once

#include <stdio.h>

#include "results/groups.h"

typedef enum jb_case_outcome {
    JB_CASE_PASSED,
    JB_CASE_FAILED,
    JB_CASE_ERROR, // it could not be checked
    JB_CASE_SKIPPED,
    JB_CASE_OUTCOME_COUNT,
} jb_case_outcome;

typedef struct jb_test_case {
    const char *name;
    jb_case_outcome outcome;
    const char *type, *message; // unless it passed
    const char *output;         // may be NULL
    double seconds;
} jb_test_case;

typedef struct jb_test_suite {
    const char *name;
    jb_settings properties; // words; NULL ones are left out
    JB_LIST(jb_test_case) cases;
    const char *output;
} jb_test_suite;

typedef JB_LIST(jb_test_suite) jb_test_suites;

// A passing case with the point's name, which holds from run to run, and its time.
jb_test_case jb_test_case_of(jb_arena *arena, const jb_spec_group *spec, const jb_result *point);

// The caller checks the stream.
void jb_junit_print(FILE *stream, jb_test_suites suites);
