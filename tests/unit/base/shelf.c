#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/shelf.h"

enum { COUNT = 400, SIZE = 200000, HUGE_SIZE = 20 << 20 };

static long resident_file_kib(void)
{
    FILE *status = fopen("/proc/self/status", "re");
    assert_non_null(status);
    long total = 0;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, "RssFile:", 8) == 0 || strncmp(line, "RssShmem:", 9) == 0)
            total += strtol(strchr(line, ':') + 1, NULL, 10);
    assert_int_equal(fclose(status), 0);
    return total;
}

TEST(what_is_shelved_reads_back_and_leaves_memory)
{
    static char source[HUGE_SIZE];
    jb_shelf shelf = {JB_MUTEX_INIT};
    jb_bytes kept[COUNT];
    size_t shelved = 0;
    for (int i = 0; i < COUNT; i++) {
        kept[i] = (jb_bytes){source, i == COUNT / 2 ? HUGE_SIZE : SIZE + (size_t)i};
        memset(source, i % 255 + 1, kept[i].size);
        shelved += jb_shelf_put(&shelf, &kept[i]);
    }
    assert_true(kept[0].data == source && shelved > COUNT * 3 / 4);
    long before = resident_file_kib();
    for (int i = COUNT - (int)shelved; i < COUNT; i++) {
        jb_shelf_note_use(&shelf);
        memset(source, i % 255 + 1, kept[i].size);
        assert_int_equal(memcmp(kept[i].data, source, kept[i].size), 0);
        assert_int_equal(((const char *)kept[i].data)[kept[i].size], 0);
    }
    assert_true(resident_file_kib() - before < 20000);
    jb_shelf_free(&shelf);
}

TEST(with_no_place_for_a_file_the_bytes_stay_where_they_are)
{
    static char source[HUGE_SIZE];
    jb_shelf shelf = {JB_MUTEX_INIT};
    jb_bytes bytes = {source, sizeof source};
    assert_int_equal(setenv("TMPDIR", "/nowhere", 1), 0);
    assert_false(jb_shelf_put(&shelf, &bytes));
    assert_ptr_equal(bytes.data, source);
    jb_shelf_free(&shelf);
}

RUN_TESTS(cmocka_unit_test(what_is_shelved_reads_back_and_leaves_memory),
          cmocka_unit_test(with_no_place_for_a_file_the_bytes_stay_where_they_are))
