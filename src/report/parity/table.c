#include "report/parity/table.h"

#include "report/table.h"

void jb_parity_table_write(FILE *stream, const jb_results *results, bool all)
{
    jb_table_write(stream, results, all);
}
