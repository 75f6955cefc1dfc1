#include "report/grid.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "report/plain.h"

enum { COMFORTABLE_NAME = 24, NARROWEST_NAME = 6, NARROWEST_TITLE = 4 };

jb_terminal jb_terminal_for(FILE *stream)
{
    return (jb_terminal){stream, isatty(fileno(stream)) && !jb_environment_get("NO_COLOR") &&
                                     !jb_string_equal(getenv("TERM"), "dumb")};
}

static void put(const jb_terminal *terminal, jb_tone tone, const char *text, size_t length)
{
    static const char *const codes[] = {[JB_TONE_BOLD] = "1",
                                        [JB_TONE_DIM] = "2",
                                        [JB_TONE_GOOD] = "32",
                                        [JB_TONE_BAD] = "31",
                                        [JB_TONE_DOUBTFUL] = "33"};
    bool coloured = terminal->colour && tone != JB_TONE_PLAIN;
    if (coloured)
        fprintf(terminal->stream, "\033[%sm", codes[tone]);
    for (size_t i = 0; i < length; i++)
        putc_unlocked(text[i] == '\t' ? ' ' : text[i], terminal->stream);
    if (coloured)
        fputs("\033[0m", terminal->stream);
}

// The bytes of the next line: up to the last of `breaks` that fits, if there is one.
static size_t next_line(const char *text, int width, const char *breaks)
{
    size_t length = jb_plain_fit(text, width), indent = strspn(text, " ");
    if (!text[length] || text[length] == '\n')
        return length;
    for (size_t at = length; at > indent; at--)
        if (text[at] == ' ' || (text[at - 1] != ' ' && strchr(breaks, text[at - 1])))
            return at;
    return length;
}

static const char *after_line(const char *text, size_t length)
{
    return text + length + (text[length] == '\n' || text[length] == ' ');
}

void jb_terminal_paragraph(const jb_terminal *terminal, jb_tone tone, int indent, const char *text)
{
    jb_arena scratch = {0};
    for (text = jb_plain_text(&scratch, text); *text;) {
        size_t length = next_line(text, JB_TERMINAL_WIDTH - indent, "");
        fprintf(terminal->stream, "%*s", length ? indent : 0, "");
        put(terminal, tone, text, length);
        fputc('\n', terminal->stream);
        text = after_line(text, length);
    }
    jb_arena_free(&scratch);
}

void jb_paragraphs_add(jb_arena *arena, jb_paragraphs *paragraphs, jb_tone tone, const char *text)
{
    if (text)
        JB_PUSH(arena, *paragraphs, (jb_paragraph){text, tone});
}

void jb_terminal_paragraphs(const jb_terminal *terminal, jb_paragraphs paragraphs)
{
    JB_EACH (paragraph, paragraphs)
        jb_terminal_paragraph(terminal, paragraph->tone, 0, paragraph->text);
}

jb_grid_cell *jb_grid_add_row(jb_grid *grid)
{
    JB_PUSH(grid->arena, grid->rows, JB_NEW_ARRAY(grid->arena, jb_grid_cell, grid->columns.count));
    return *JB_LAST(grid->rows);
}

void jb_grid_add_gap(jb_grid *grid)
{
    JB_PUSH(grid->arena, grid->rows, NULL);
}

bool jb_grid_column_is_used(const jb_grid *grid, size_t column)
{
    JB_EACH (row, grid->rows)
        if (*row && (*row)[column].text && *(*row)[column].text)
            return true;
    return false;
}

static int larger(int a, int b)
{
    return a > b ? a : b;
}

static int width_of(const char *text)
{
    int width = jb_plain_width(text, strlen(text));
    return width < JB_TERMINAL_WIDTH ? width : JB_TERMINAL_WIDTH;
}

static void measure_columns(jb_grid *grid)
{
    for (size_t i = 0; i < grid->columns.count; i++) {
        jb_grid_column *column = &grid->columns.items[i];
        column->title = jb_plain_line(grid->arena, column->title);
        JB_EACH (row, grid->rows) {
            if (!*row)
                continue;
            (*row)[i].text = jb_plain_line(grid->arena, (*row)[i].text);
            column->cell_width = larger(column->cell_width, width_of((*row)[i].text));
        }
        column->width =
            column->cell_width ? larger(column->cell_width, width_of(column->title)) : 0;
    }
}

static int total_width(const jb_grid *grid, int gap)
{
    int total = -gap;
    JB_EACH (column, grid->columns)
        total += column->width > 0 ? column->width + gap : 0;
    return total;
}

// Takes one off the widest text column that may still wrap.
static bool narrow(jb_grid *grid, int narrowest_title, int narrowest_name)
{
    jb_grid_column *widest = NULL;
    JB_EACH (column, grid->columns) {
        int cells = column->cell_width < narrowest_name ? column->cell_width : narrowest_name;
        if (column->left && column->width > larger(cells, narrowest_title) &&
            (!widest || column->width > widest->width))
            widest = column;
    }
    if (widest)
        widest->width--;
    return widest;
}

static bool drop_expendable(jb_grid *grid)
{
    jb_grid_column *spare = NULL;
    JB_EACH (column, grid->columns)
        if (column->width > 0 && column->expendable > (spare ? spare->expendable : 0))
            spare = column;
    if (spare)
        spare->width = 0;
    return spare;
}

// The last text column goes, or else the last column.
static const char *drop_needed(jb_grid *grid)
{
    jb_grid_column *last = NULL;
    JB_EACH (column, grid->columns)
        if (column->width > 0 && (!last || column->left || !last->left))
            last = column;
    if (!last)
        return "";
    last->width = 0;
    return last->title;
}

// Returns the titles of the columns that were needed and still had to go.
static jb_strings fit(jb_grid *grid)
{
    jb_strings lost = {0};
    while (total_width(grid, 1) > JB_TERMINAL_WIDTH)
        if (!narrow(grid, NARROWEST_NAME, COMFORTABLE_NAME) && !drop_expendable(grid) &&
            !narrow(grid, NARROWEST_TITLE, NARROWEST_NAME))
            JB_PUSH(grid->arena, lost, drop_needed(grid));
    return lost;
}

// Prints one line of each cell, and leaves the rest in it. Returns whether any has more.
static bool print_line(const jb_grid *grid, const jb_terminal *terminal, jb_grid_cell *cells,
                       int gap)
{
    bool more = false;
    int owed = 0; // spaces that are printed only if something follows them
    for (size_t i = 0; i < grid->columns.count; i++) {
        const jb_grid_column *column = &grid->columns.items[i];
        if (column->width == 0)
            continue;
        const char *text = cells[i].text;
        size_t length = next_line(text, column->width, "_-,/"), visible = length;
        int spare = column->width - jb_plain_width(text, length);
        while (visible > 0 && text[visible - 1] == ' ')
            visible--;
        owed += column->left ? 0 : spare;
        if (visible > 0) {
            fprintf(terminal->stream, "%*s", larger(owed, 0), "");
            put(terminal, cells[i].tone, text, visible);
            owed = 0;
        }
        owed += (int)(length - visible) + (column->left ? spare : 0) + gap;
        cells[i].text = after_line(text, length);
        more |= *cells[i].text != '\0';
    }
    fputc('\n', terminal->stream);
    return more;
}

void jb_grid_print(jb_grid *grid, const jb_terminal *terminal)
{
    measure_columns(grid);
    jb_strings lost = fit(grid);
    int gap = total_width(grid, 2) <= JB_TERMINAL_WIDTH ? 2 : 1;
    jb_grid_cell *cells = JB_NEW_ARRAY(grid->arena, jb_grid_cell, grid->columns.count);
    for (size_t i = 0; i < grid->columns.count; i++)
        cells[i] = (jb_grid_cell){grid->columns.items[i].title, JB_TONE_DIM};
    while (print_line(grid, terminal, cells, gap))
        continue;
    for (size_t i = 0; i < grid->rows.count && !ferror(terminal->stream); i++) {
        if (!grid->rows.items[i]) {
            fputc('\n', terminal->stream);
            continue;
        }
        memcpy(cells, grid->rows.items[i], grid->columns.count * sizeof *cells);
        while (print_line(grid, terminal, cells, gap))
            continue;
    }
    if (lost.count > 0)
        jb_terminal_paragraph(terminal, JB_TONE_DIM, 0,
                              jb_string_printf(grid->arena, "No room for %s; --csv has everything.",
                                               jb_strings_join(grid->arena, lost, ", ")));
}
