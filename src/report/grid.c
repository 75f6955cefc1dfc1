#include "report/grid.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

jb_terminal jb_terminal_for(FILE *stream)
{
    return (jb_terminal){stream, isatty(fileno(stream)) && !jb_environment_get("NO_COLOR") &&
                                     !jb_string_equal(getenv("TERM"), "dumb")};
}

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

static int count_characters(const char *text)
{
    int count = 0;
    for (; text && *text && count <= JB_TERMINAL_WIDTH; text++)
        count += !continues_character(*text);
    return count;
}

// The bytes that the first `characters` take, within the line.
static size_t measure_prefix(const char *text, int characters)
{
    size_t length = 0;
    while (text[length] && text[length] != '\n' &&
           (continues_character(text[length]) || characters-- > 0))
        length++;
    return length;
}

// Names and logs come from outside, so they never get to steer the terminal.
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
        putc_unlocked((unsigned char)text[i] < ' ' || text[i] == 0x7f ? ' ' : text[i],
                      terminal->stream);
    if (coloured)
        fputs("\033[0m", terminal->stream);
}

void jb_terminal_paragraph(const jb_terminal *terminal, jb_tone tone, int indent, const char *text)
{
    while (*text) {
        size_t length = measure_prefix(text, JB_TERMINAL_WIDTH - indent);
        const char *space =
            text[length] && text[length] != '\n' ? memrchr(text, ' ', length + 1) : NULL;
        if (space && space > text + strspn(text, " "))
            length = (size_t)(space - text);
        fprintf(terminal->stream, "%*s", indent, "");
        put(terminal, tone, text, length);
        fputc('\n', terminal->stream);
        text += length + (text[length] == '\n' || text[length] == ' ');
    }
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

static void measure_columns(jb_grid *grid)
{
    for (size_t i = 0; i < grid->columns.count; i++) {
        jb_grid_column *column = &grid->columns.items[i];
        JB_EACH (row, grid->rows) {
            int width = *row ? count_characters((*row)[i].text) : 0;
            column->width = width > column->width ? width : column->width;
        }
        if (column->width > 0 && count_characters(column->title) > column->width)
            column->width = count_characters(column->title);
    }
}

static int total_width(const jb_grid *grid, int gap)
{
    int total = -gap;
    JB_EACH (column, grid->columns)
        total += column->width > 0 ? column->width + gap : 0;
    return total;
}

static void give_up_some_width(jb_grid *grid)
{
    enum { NARROWEST = 4 };
    jb_grid_column *spare = NULL, *widest = NULL, *last_text = NULL;
    JB_EACH (column, grid->columns) {
        if (column->width > 0 && column->expendable > (spare ? spare->expendable : 0))
            spare = column;
        if (column->width > 0 &&
            (!widest || (column->left ? 100 : 0) * (column->width > NARROWEST) + column->width >
                            (widest->left ? 100 : 0) * (widest->width > NARROWEST) + widest->width))
            widest = column;
        if (column->width > 0 && (column->left || !last_text))
            last_text = column;
    }
    // Names are cut before any figure is, since a cut figure would be a wrong one.
    if (spare)
        spare->width = 0;
    else if (widest && widest->left && widest->width > NARROWEST)
        widest->width--;
    else if (last_text)
        last_text->width = 0;
}

static void print_row(const jb_grid *grid, const jb_terminal *terminal, const jb_grid_cell *cells,
                      int gap)
{
    int owed = 0; // spaces that are printed only if something follows them
    for (size_t i = 0; i < grid->columns.count; i++) {
        const jb_grid_column *column = &grid->columns.items[i];
        const char *text = cells[i].text ? cells[i].text : "";
        int width = count_characters(text),
            spare = width < column->width ? column->width - width : 0;
        if (column->width == 0)
            continue;
        owed += column->left ? 0 : spare;
        if (*text) {
            fprintf(terminal->stream, "%*s", owed, "");
            put(terminal, cells[i].tone, text,
                width > column->width ? measure_prefix(text, column->width - 1) : strlen(text));
            fputs(width > column->width ? "~" : "", terminal->stream);
            owed = 0;
        }
        owed += (column->left ? spare : 0) + gap;
    }
    fputc('\n', terminal->stream);
}

void jb_grid_print(jb_grid *grid, const jb_terminal *terminal)
{
    measure_columns(grid);
    while (total_width(grid, 1) > JB_TERMINAL_WIDTH)
        give_up_some_width(grid);
    int gap = total_width(grid, 2) <= JB_TERMINAL_WIDTH ? 2 : 1;
    jb_grid_cell *titles = JB_NEW_ARRAY(grid->arena, jb_grid_cell, grid->columns.count);
    for (size_t i = 0; i < grid->columns.count; i++)
        titles[i] = (jb_grid_cell){grid->columns.items[i].title, JB_TONE_DIM};
    print_row(grid, terminal, titles, gap);
    for (size_t i = 0; i < grid->rows.count && !ferror(terminal->stream); i++) {
        if (grid->rows.items[i])
            print_row(grid, terminal, grid->rows.items[i], gap);
        else
            fputc('\n', terminal->stream);
    }
}
