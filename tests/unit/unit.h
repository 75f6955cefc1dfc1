// What every unit test includes first: cmocka needs these headers before its own.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

// main, from a list of cmocka_unit_test(name).
#define RUN_TESTS(...)                                                                             \
    int main(void)                                                                                 \
    {                                                                                              \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        return cmocka_run_group_tests(tests, NULL, NULL);                                          \
    }

// main, for a program that cannot run here. cmocka 1.1.5 reports its own skip() as a failure.
#define SKIP_TESTS(reason)                                                                         \
    int main(void)                                                                                 \
    {                                                                                              \
        print_message("1..1\nok 1 # SKIP %s\n", reason);                                           \
        return 0;                                                                                  \
    }
