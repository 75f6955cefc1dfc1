#include "report/junit.h"

#include <math.h>
#include <string.h>

#include "report/checks.h"
#include "report/formats.h"
#include "report/section.h"
#include "report/selftest.h"
#include "report/verdict.h"
#include "report/words.h"
#include "report/xml.h"
#include "results/parity.h"
#include "results/selftest.h"

static void print_attribute(FILE *stream, const char *name, const char *value)
{
    fprintf(stream, " %s=\"", name);
    jb_xml_print(stream, value);
    fputc('"', stream);
}

static void print_output(FILE *stream, const char *output)
{
    if (!output)
        return;
    fputs("<system-out>", stream);
    jb_xml_print(stream, output);
    fputs("</system-out>", stream);
}

static void print_case(FILE *stream, const char *suite, const jb_test_case *test)
{
    fputs("    <testcase", stream);
    print_attribute(stream, "classname", suite);
    print_attribute(stream, "name", test->name);
    fprintf(stream, " time=\"%.9f\">", isfinite(test->seconds) ? test->seconds : 0);
    if (test->outcome != JB_CASE_PASSED) {
        jb_arena scratch = {0};
        const char *message = test->message ? test->message : test->type;
        static const char *const elements[] = {
            [JB_CASE_FAILED] = "failure", [JB_CASE_ERROR] = "error", [JB_CASE_SKIPPED] = "skipped"};
        fprintf(stream, "<%s", elements[test->outcome]);
        if (test->outcome != JB_CASE_SKIPPED)
            print_attribute(stream, "type", test->type);
        print_attribute(stream, "message",
                        jb_string_slice(&scratch, message, strcspn(message, "\n")));
        fputc('>', stream);
        jb_xml_print(stream, message);
        fprintf(stream, "</%s>", elements[test->outcome]);
        jb_arena_free(&scratch);
    }
    print_output(stream, test->output);
    fputs("</testcase>\n", stream);
}

// Jenkins's schema allows `skipped` on a suite, but not on the root.
static void print_counts(FILE *stream, const jb_test_suite *suites, size_t count, bool is_root)
{
    size_t tests = 0, outcomes[JB_CASE_OUTCOME_COUNT] = {0};
    for (size_t i = 0; i < count; i++) {
        tests += suites[i].cases.count;
        JB_EACH (test, suites[i].cases)
            outcomes[test->outcome]++;
    }
    fprintf(stream, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", tests,
            outcomes[JB_CASE_FAILED], outcomes[JB_CASE_ERROR]);
    if (!is_root)
        fprintf(stream, " skipped=\"%zu\"", outcomes[JB_CASE_SKIPPED]);
    fputs(">\n", stream);
}

void jb_junit_print(FILE *stream, jb_test_suites suites)
{
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"jitbench\"", stream);
    print_counts(stream, suites.items, suites.count, true);
    JB_EACH (suite, suites) {
        fputs("  <testsuite", stream);
        print_attribute(stream, "name", suite->name);
        print_counts(stream, suite, 1, false);
        fputs("    <properties>", stream);
        JB_EACH (property, suite->properties) {
            if (!property->value.word)
                continue;
            fputs("<property", stream);
            print_attribute(stream, "name", property->name);
            print_attribute(stream, "value", property->value.word);
            fputs("/>", stream);
        }
        fputs("</properties>\n", stream);
        JB_EACH (test, suite->cases)
            print_case(stream, suite->name, test);
        print_output(stream, suite->output);
        fputs("  </testsuite>\n", stream);
    }
    fputs("</testsuites>\n", stream);
}

jb_test_case jb_test_case_of(jb_arena *arena, const jb_spec_group *spec, const jb_result *point)
{
    return (jb_test_case){
        .name =
            jb_string_printf(arena, "%s [%s]", jb_result_full_label(arena, spec, point), point->id),
        .seconds = point->time_us ? point->time_us->median / 1e6 : 0};
}

static void add_line(jb_text *text, const char *line)
{
    if (line)
        jb_text_printf(text, "%s\n", line);
}

static const char *describe_point(jb_arena *arena, const jb_result *point)
{
    jb_text text = {.arena = arena};
    JB_EACH_POINT_COLUMN (column, JB_TABLE_TIMES) {
        const char *cell = jb_point_cell(arena, column, NULL, point).text;
        if (cell && *cell)
            jb_text_printf(&text, "%s: %s\n", column->grid.title, jb_string_trim(arena, cell));
    }
    add_line(&text, point->best ? "best: yes" : NULL);
    add_line(&text, jb_verdict_of_parity(arena, point));
    JB_EACH (warning, point->warnings)
        jb_text_printf(&text, "warning: %s\n", *warning);
    return text.data;
}

static jb_test_case make_case(jb_arena *arena, const jb_results *results, const jb_spec_group *spec,
                              const jb_result *point)
{
    jb_test_case test = jb_test_case_of(arena, spec, point);
    test.type = jb_status_names[point->status];
    test.message = point->message;
    test.output = describe_point(arena, point);
    const char *parity = point->parity ? point->parity->verdict : NULL;
    if (jb_results_are_selftest(results) && point->status >= JB_STATUS_OK) {
        test.outcome = jb_planted_is_missed(point) ? JB_CASE_FAILED : JB_CASE_PASSED;
        test.type = "missed";
        test.message = jb_selftest_describe(arena, point);
    } else if (jb_status_is_finding(point->status)) {
        test.outcome = JB_CASE_FAILED;
    } else if (parity && strcmp(parity, "pass") != 0) {
        test.outcome = strcmp(parity, "fail") == 0 ? JB_CASE_FAILED : JB_CASE_ERROR;
        test.type = "parity";
        test.message = jb_verdict_of_parity(arena, point);
    } else if (point->regression) {
        test.outcome = JB_CASE_FAILED;
        test.type = "regression";
        test.message = point->regression;
    } else if (jb_result_is_weak(point)) {
        test.outcome = JB_CASE_FAILED;
        test.type = "weak";
        test.message = point->verify->weak;
    } else if (point->status == JB_STATUS_SKIPPED) {
        test.outcome = JB_CASE_SKIPPED;
    } else if (!results->complete && !parity && point->status < JB_STATUS_OK &&
               (point->status == JB_STATUS_PLANNED ||
                !jb_string_equal(results->environment.command, "compile"))) {
        test.outcome = JB_CASE_SKIPPED;
        test.message = "not finished";
    }
    return test;
}

static jb_test_suite make_suite(jb_arena *arena, const jb_results *results,
                                const jb_spec_group *spec)
{
    const jb_environment_record *environment = &results->environment;
    const char *const properties[][2] = {
        {"command", environment->command}, {"gpu", environment->gpu},
        {"driver", environment->driver},   {"nvrtc", environment->nvrtc},
        {"nvcc", environment->nvcc},       {"timer", jb_words_timer(arena, results)}};
    jb_test_suite suite = {.name = spec->name};
    for (size_t i = 0; i < JB_COUNT(properties); i++)
        JB_PUSH(arena, suite.properties,
                (jb_setting){properties[i][0], jb_value_word(properties[i][1])});
    JB_EACH (point, spec->points)
        JB_PUSH(arena, suite.cases, make_case(arena, results, spec, *point));
    jb_text output = {.arena = arena};
    add_line(&output, jb_checks_of_leaders(arena, spec));
    JB_EACH (problem, spec->problems)
        add_line(&output, jb_verdict_of_problem(arena, spec, problem));
    JB_EACH (note, results->notes)
        add_line(&output, *note);
    JB_EACH (warning, results->warnings)
        jb_text_printf(&output, "warning: %s\n", *warning);
    suite.output = output.data;
    return suite;
}

void jb_junit_write(FILE *stream, const jb_results *results, bool all)
{
    (void)all;
    jb_arena arena = {0};
    jb_groups groups = jb_results_group(&arena, results);
    jb_test_suites suites = {0};
    JB_EACH (spec, groups.specs)
        JB_PUSH(&arena, suites, make_suite(&arena, results, spec));
    const char *failure = jb_results_general_failure(results);
    if (failure) {
        JB_PUSH(&arena, suites, (jb_test_suite){.name = "jitbench"});
        JB_PUSH(&arena, JB_LAST(suites)->cases,
                (jb_test_case){"the run as a whole", JB_CASE_FAILED, "run", failure});
    }
    jb_junit_print(stream, suites);
    jb_arena_free(&arena);
}
