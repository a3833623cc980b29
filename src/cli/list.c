#include "cli/list.h"

#include <errno.h>

#include "base/failure.h"
#include "base/input.h"
#include "base/text.h"

#define NOT_A_LIST "is not UTF-8 text with one path a line, ended by LF or CRLF"

/* False at the end, or at a fault. */
static bool read_line(gp_list *list) {
    size_t length = 0;
    int c;
    while ((c = getc(list->stream)) != EOF && c != '\n' && length + 1 < sizeof list->line)
        list->line[length++] = (char)c;
    while (length && list->line[length - 1] == '\r')
        length--;
    list->line[length] = 0;
    if (ferror(list->stream))
        list->fault = strerror(errno);
    else if ((c != EOF && c != '\n') || strcspn(list->line, "\r") != length ||
             gp_utf8_span(list->line) != length)
        list->fault = NOT_A_LIST;
    return !list->fault && (length || c != EOF);
}

static const char *read_path(gp_list *list) {
    while (read_line(list)) {
        const char *path = list->line + (strncmp(list->line, GP_BYTE_ORDER_MARK, 3) == 0 ? 3 : 0);
        if (path[strspn(path, " \t")]) return path;
    }
    return NULL;
}

/* A fault that this meets is kept, and told after the paths before it. */
static size_t count_paths(gp_list *list) {
    struct stat info;
    const off_t start = ftello(list->stream);
    if (fstat(fileno(list->stream), &info) != 0 || !S_ISREG(info.st_mode) || start < 0)
        return SIZE_MAX;
    gp_list ahead = *list;
    size_t count = 0;
    while (read_path(&ahead))
        count++;
    list->later_fault = ahead.fault;
    clearerr(list->stream);
    fseeko(list->stream, start, SEEK_SET);
    return count;
}

gp_status gp_list_open(gp_list *list, const char *path) {
    const bool piped = strcmp(path, "-") == 0;
    *list = (gp_list){piped ? "standard input" : path, piped ? stdin : fopen(path, "re")};
    if (!list->stream) return gp_fail_errno(path, "");
    list->count = count_paths(list);
    return GP_OK;
}

const char *gp_list_next(gp_list *list) {
    if (!list->count) {
        list->fault = list->later_fault;
        return NULL;
    }
    const char *path = read_path(list);
    if (list->count == SIZE_MAX) return path;
    list->count--;
    if (!path && !list->fault) list->fault = "was cut short while in use";
    return path;
}

gp_status gp_list_close(gp_list *list) {
    if (list->stream && list->stream != stdin) fclose(list->stream);
    return list->fault ? GP_BAD_INPUT(list, "%s", list->fault) : GP_OK;
}
