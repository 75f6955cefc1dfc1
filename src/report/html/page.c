// The HTML report. Its words are written here, so that they show without scripts; the scripts add
// each spec's charts and table.
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/embedded.h"
#include "report/explain.h"
#include "report/formats.h"
#include "report/html/data.h"
#include "report/section.h"
#include "report/verdict.h"
#include "report/words.h"
#include "report/xml.h"

enum { MOST_UNFOLDED = 5, MOST_OPEN_LOGS = 3 };

// Each uses only those before it.
static const char *const scripts[] = {"report/html/elements.js", "report/html/plot.js",
                                      "report/html/rows.js",     "report/html/rates.js",
                                      "report/html/heat.js",     "report/html/parity.js",
                                      "report/html/table.js",    "report/html/main.js"};

static const char *const tone_classes[] = {
    [JB_TONE_PLAIN] = "plain", [JB_TONE_BOLD] = "bold", [JB_TONE_DIM] = "dim",
    [JB_TONE_GOOD] = "good",   [JB_TONE_BAD] = "bad",   [JB_TONE_DOUBTFUL] = "doubtful"};

static void print_element(FILE *stream, const char *tag, jb_tone tone, const char *text)
{
    if (!text)
        return;
    fprintf(stream, "<%s class=\"%s\">", tag, tone_classes[tone]);
    jb_xml_print(stream, text);
    fprintf(stream, "</%s>\n", tag);
}

// A long list folds after its first few.
static void print_paragraphs(FILE *stream, jb_paragraphs paragraphs, const char *what)
{
    bool folds = paragraphs.count > MOST_UNFOLDED + 1;
    for (size_t i = 0; i < paragraphs.count; i++) {
        if (folds && i == MOST_UNFOLDED)
            fprintf(stream, "<details><summary>%zu more %s</summary>\n", paragraphs.count - i,
                    what);
        print_element(stream, "p", paragraphs.items[i].tone, paragraphs.items[i].text);
    }
    fputs(folds ? "</details>\n" : "", stream);
}

static void print_head(FILE *stream, const char *title)
{
    fputs("<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
          "style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:\">\n"
          "<link rel=\"icon\" href=\"data:,\">\n<title>",
          stream);
    jb_xml_print(stream, title);
    fprintf(stream, " - jitbench</title>\n<style>\n%s</style>\n<body>\n",
            jb_embedded_text("report/html/style.css"));
}

static void print_verdict(FILE *stream, const jb_results *results, const jb_spec_group *spec,
                          bool named)
{
    jb_arena arena = {0};
    jb_paragraphs verdicts = {0};
    JB_EACH (problem, spec->problems)
        jb_paragraphs_add(&arena, &verdicts, JB_TONE_BOLD,
                          jb_verdict_of_problem(&arena, spec, problem));
    print_element(stream, "h2", JB_TONE_PLAIN, named ? spec->name : NULL);
    print_paragraphs(stream, verdicts, "verdicts");
    print_paragraphs(stream,
                     jb_section_summary(&arena, spec, jb_table_kind_of(results, spec), SIZE_MAX),
                     "notes");
    jb_arena_free(&arena);
}

static void print_verdicts(FILE *stream, jb_arena *arena, const jb_results *results,
                           const jb_groups *groups)
{
    fprintf(stream, "<section id=\"verdict\" class=\"card%s\">\n",
            jb_results_have_finding(results) ? " finding" : "");
    JB_EACH (spec, groups->specs) {
        print_verdict(stream, results, spec, groups->specs.count > 1);
        fputs(groups->specs.count > 1 ? "<hr>\n" : "", stream);
    }
    jb_paragraphs notes = jb_report_notes(arena, results), warnings = {0};
    JB_EACH (note, notes)
        print_element(stream, "p", note->tone, note->text);
    jb_strings texts = jb_report_warnings(arena, results, groups, SIZE_MAX);
    JB_EACH (text, texts)
        jb_paragraphs_add(arena, &warnings, JB_TONE_DOUBTFUL,
                          jb_string_printf(arena, "Warning: %s", *text));
    print_paragraphs(stream, warnings, "warnings");
    fputs("</section>\n", stream);
}

static void print_failures(FILE *stream, jb_arena *arena, const jb_spec_group *spec)
{
    jb_messages failures = jb_messages_of_failures(arena, spec);
    if (failures.count == 0)
        return;
    fputs("<div class=\"card failures\"><h3>Failed and skipped</h3>\n<div class=\"scroll\">\n",
          stream);
    JB_EACH (failure, failures) {
        fprintf(stream, "<details%s>", failure < failures.items + MOST_OPEN_LOGS ? " open" : "");
        print_element(stream, "summary", failure->is_finding ? JB_TONE_BAD : JB_TONE_DOUBTFUL,
                      jb_string_printf(arena, "%s: %s", failure->label, failure->whom));
        print_element(stream, "pre", JB_TONE_PLAIN, failure->text);
        fputs("</details>\n", stream);
    }
    fputs("</div></div>\n", stream);
}

static void print_diff(FILE *stream, jb_arena *arena, const char *diff)
{
    fputs("<pre>", stream);
    for (const char *line = diff; *line; line += strcspn(line, "\n"), line += *line == '\n') {
        jb_tone changed = *line == '+' ? JB_TONE_GOOD : JB_TONE_BAD;
        print_element(stream, "span", strchr("+-", *line) ? changed : JB_TONE_PLAIN,
                      jb_string_slice(arena, line, strcspn(line, "\n")));
    }
    fputs("</pre>\n", stream);
}

static void print_explanations(FILE *stream, jb_arena *arena, const jb_spec_group *spec)
{
    jb_explanations all = jb_explanations_of(arena, spec, SIZE_MAX);
    if (all.count == 0)
        return;
    fputs("<div class=\"card explained\"><h3>What differs, and why</h3>\n<div class=\"scroll\">\n",
          stream);
    JB_EACH (one, all) {
        jb_strings lines = jb_string_split(arena, one->findings, '\n');
        fprintf(stream, "<details%s>", one < all.items + MOST_OPEN_LOGS ? " open" : "");
        print_element(stream, "summary", JB_TONE_BOLD, one->title);
        JB_EACH (line, lines)
            print_element(stream, "p", JB_TONE_PLAIN, *line);
        if (one->diff)
            print_diff(stream, arena, one->diff);
        fputs("</details>\n", stream);
    }
    fputs("</div></div>\n", stream);
}

static void print_spec(FILE *stream, const jb_results *results, const jb_spec_group *spec)
{
    jb_arena arena = {0};
    fputs("<section class=\"spec\">\n<header>", stream);
    print_element(stream, "h2", JB_TONE_PLAIN, jb_section_title(&arena, spec));
    fputs("</header>\n<script type=\"application/json\">", stream);
    jb_html_data_print(stream, results, spec);
    fputs("</script>\n", stream);
    print_explanations(stream, &arena, spec);
    print_failures(stream, &arena, spec);
    fputs("</section>\n", stream);
    jb_arena_free(&arena);
}

static void print_fact(FILE *stream, const char *name, const char *value)
{
    if (!value || !*value)
        return;
    fprintf(stream, "<div><dt>%s</dt>", name);
    print_element(stream, "dd", JB_TONE_PLAIN, value);
    fputs("</div>\n", stream);
}

static const char *in_units(jb_arena *arena, double value, const char *unit)
{
    return value >= 0 ? jb_string_printf(arena, "%.0f %s", value, unit) : NULL;
}

static const char *describe_range(jb_arena *arena, jb_range_record range, const char *unit)
{
    return range.min >= 0 && round(range.min) < round(range.max)
               ? jb_string_printf(arena, "%.0f to %.0f %s", range.min, range.max, unit)
               : in_units(arena, range.max, unit);
}

static void print_environment(FILE *stream, jb_arena *arena, const jb_results *results)
{
    const jb_environment_record *run = &results->environment;
    const jb_conditions_record *seen = run->conditions;
    int64_t capability = run->compute_capability;
    fputs("<section id=\"environment\" class=\"card\"><h3>Environment</h3>\n<dl>\n", stream);
    print_fact(stream, "GPU", run->gpu);
    if (capability > 0)
        print_fact(
            stream, "Compute capability",
            jb_string_printf(arena, "%" PRId64 ".%" PRId64, capability / 10, capability % 10));
    print_fact(stream, "SMs", jb_words_count(arena, run->sm_count));
    print_fact(stream, "L2", in_units(arena, (double)run->l2_bytes / 1024, "KiB"));
    print_fact(stream, "Peak bandwidth, in theory", in_units(arena, run->peak_gb_per_s, "GB/s"));
    print_fact(stream, "Peak FP32, in theory", in_units(arena, run->peak_gflop_per_s, "GFLOP/s"));
    if (seen) {
        print_fact(stream, "SM clock", describe_range(arena, seen->sm_clock_mhz, "MHz"));
        print_fact(stream, "Memory clock", describe_range(arena, seen->memory_clock_mhz, "MHz"));
        print_fact(stream, "Power", describe_range(arena, seen->power_w, "W"));
        print_fact(stream, "Temperature", describe_range(arena, seen->temperature_c, "\u00b0C"));
    }
    print_fact(stream, "Driver", run->driver);
    print_fact(stream, "NVRTC", run->nvrtc);
    print_fact(stream, "nvcc", run->nvcc);
    print_fact(stream, "Timer", jb_words_timer(arena, results));
    print_fact(stream, "jitbench", run->jitbench);
    print_fact(stream, "Command", run->command);
    print_fact(stream, "Seed", jb_words_count(arena, run->seed));
    print_fact(stream, "Started", run->started);
    fputs("</dl></section>\n", stream);
}

void jb_html_write(FILE *stream, const jb_results *results, bool all)
{
    (void)all;
    jb_arena arena = {0};
    jb_groups groups = jb_results_group(&arena, results);
    jb_strings names = {0};
    JB_EACH (spec, groups.specs)
        JB_PUSH(&arena, names, spec->name);
    const char *title = names.count ? jb_words_list(&arena, names) : "Results";
    print_head(stream, title);
    print_element(stream, "h1", JB_TONE_PLAIN, title);
    print_element(stream, "p", JB_TONE_DIM, jb_words_environment(&arena, results));
    print_verdicts(stream, &arena, results, &groups);
    fputs("<noscript><p>The charts and tables need JavaScript.</p></noscript>\n", stream);
    JB_EACH (spec, groups.specs)
        print_spec(stream, results, spec);
    print_environment(stream, &arena, results);
    fputs("<script type=\"module\">\n", stream);
    for (size_t i = 0; i < JB_COUNT(scripts); i++)
        fputs(jb_embedded_text(scripts[i]), stream);
    fputs("</script>\n</body>\n</html>\n", stream);
    jb_arena_free(&arena);
}
