#include "unit.h"

#include "compile/flags.h"
#include "spec/flags.h"

static jb_flags read_line(jb_arena *arena, const char *line)
{
    jb_strings items = {0}, words = {0};
    jb_error error;
    assert_true(jb_flags_split(arena, line, (jb_place){0}, &items, &error));
    JB_EACH (item, items)
        assert_true(jb_flags_add(arena, &words, *item, (jb_place){0}, &error));
    return jb_flags_read(arena, words, "/spec");
}

// In what is wanted, '|' parts the options, and NULL stands for the line as it is.
static void check(const char *line, const char *for_nvrtc, const char *for_nvcc, size_t note_count)
{
    jb_arena arena = {0};
    jb_strings nvrtc = {0}, nvcc = {0}, notes = {0};
    jb_flags flags = read_line(&arena, line), kept = jb_flags_for_nvcc(&arena, flags, &notes);
    jb_flags_for_nvrtc(&arena, flags, &nvrtc, &notes);
    JB_EACH (flag, kept)
        JB_PUSH(&arena, nvcc, jb_flag_text(&arena, flag));
    const char *same = jb_strings_join(&arena, jb_string_split(&arena, line, ' '), "|");
    assert_string_equal(jb_strings_join(&arena, nvrtc, "|"), for_nvrtc ? for_nvrtc : same);
    assert_string_equal(jb_strings_join(&arena, nvcc, "|"), for_nvcc ? for_nvcc : same);
    assert_int_equal(notes.count, note_count);
    jb_arena_free(&arena);
}

static void check_both(const char *line, const char *wanted)
{
    check(line, wanted, wanted, 0);
}

TEST(shared_flags_pass_unchanged)
{
    check_both("-use_fast_math -fmad=false -ftz=true -prec-div=false -prec-sqrt=true -G -dopt=on",
               NULL);
    check_both("-maxrregcount=32 -lineinfo -std=c++17 -DA=1 -UB -I/x -Ofc=max -restrict", NULL);
    check("--fmad=false --device-debug", NULL, "-fmad=false|-G", 0);
}

TEST(values_that_stand_apart_are_joined)
{
    check_both("-std c++17 -maxrregcount 32 -D A=1 --undefine-macro B",
               "-std=c++17|-maxrregcount=32|-DA=1|-UB");
    check_both("-DS='\"a b\"' -DP=pair<int,int> \\\n -DQ=a\\ b",
               "-DS=\"a b\"|-DP=pair<int,int>|-DQ=a b");
}

TEST(ptxas_gets_one_option_at_a_time)
{
    const char *const ways[] = {"-Xptxas=-O1,-v", "-Xptxas -O1,-v", "--ptxas-options='-O1 -v'",
                                "-Xptxas -O1 -Xptxas -v"};
    for (size_t i = 0; i < JB_COUNT(ways); i++)
        check_both(ways[i], "-Xptxas=-O1|-Xptxas=-v");
}

TEST(a_comma_parts_macros_and_folders_unless_it_is_their_own)
{
    check_both("-DA=2,B=4 -UC,D -Ia,b", "-DA=2|-DB=4|-UC|-UD|-I/spec/a|-I/spec/b");
    check_both("-DF(a,b)=a -DL=1,2 -DT=pair<A,B>", NULL);
    check("'-DE=a\\,b'", "-DE=a,b", "-DE=a\\,b", 0);
}

TEST(the_host_compilers_macros_and_folders_are_everyones)
{
    check_both("-Xcompiler -DA=2,-I,b -Xcompiler -U -Xcompiler B", "-DA=2|-I/spec/b|-UB");
    check("-Xcompiler=-O2,-DA", "-DA", "-DA|-Xcompiler=-O2", 1);
}

TEST(paths_start_from_the_spec)
{
    check_both("-Ia -I \"b c\" --include-path=/d -include e.h",
               "-I/spec/a|-I/spec/b c|-I/d|-include=e.h");
    check("-isystem a", "-I/spec/a", "-isystem=/spec/a", 0);
}

TEST(what_one_compiler_lacks_is_dropped_or_replaced_with_a_note)
{
    check("-O3 -g -m64 -lcublas", "", NULL, 1);
    check("-Xcompiler -O2,-g -Wall", "", "-Xcompiler=-O2,-g|-Xcompiler=-Wall", 1);
    check("--extended-lambda", "", "-extended-lambda", 1);
    check("--expt-relaxed-constexpr", "-default-device", "-expt-relaxed-constexpr", 1);
    check("-default-device", NULL, "-expt-relaxed-constexpr", 1);
    check("--minimal --pch --no-cache --device-int128", NULL, "", 4);
}

TEST(a_mistake_never_makes_a_flag_vanish)
{
    check_both("-linenfo -Ofast -fmda=false -restrict=yes -std", NULL);
    check("-O -use_fast_math", "-use_fast_math", NULL, 1);
}

RUN_TESTS(cmocka_unit_test(shared_flags_pass_unchanged),
          cmocka_unit_test(values_that_stand_apart_are_joined),
          cmocka_unit_test(ptxas_gets_one_option_at_a_time),
          cmocka_unit_test(a_comma_parts_macros_and_folders_unless_it_is_their_own),
          cmocka_unit_test(the_host_compilers_macros_and_folders_are_everyones),
          cmocka_unit_test(paths_start_from_the_spec),
          cmocka_unit_test(what_one_compiler_lacks_is_dropped_or_replaced_with_a_note),
          cmocka_unit_test(a_mistake_never_makes_a_flag_vanish))
