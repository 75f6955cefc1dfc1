// Outside text in XML and HTML.
#pragma once

#include <stdio.h>

// Safe as an element's text and inside a quoted attribute. NULL prints nothing.
void jb_xml_print(FILE *stream, const char *text);
