/* UTF-8 text. */
#ifndef GP_BASE_TEXT_H
#define GP_BASE_TEXT_H

#include "base/bytes.h"

#define GP_BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Without any byte order mark and white space before it, or white space after it. */
gp_bytes gp_trimmed(gp_bytes text);

/* The number of leading bytes that are well-formed. */
size_t gp_utf8_span(const char *text);
/* Puts '?' in place of each byte that is not. */
void gp_utf8_mend(char *text);

#endif
