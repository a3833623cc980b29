/* UTF-8, which JSON must be. */
#ifndef GP_BASE_TEXT_H
#define GP_BASE_TEXT_H

#include <stddef.h>

/* The number of leading bytes that are well-formed. */
size_t gp_utf8_span(const char *text);
/* Puts '?' in place of each byte that is not. */
void gp_utf8_mend(char *text);

#endif
