/* Reads and checks circuits and hints, from their own files or from a setup. */
#include "scheme/zksync/assembly.h"

#include <stdlib.h>

#include "base/log.h"

#define MAX_VARIABLES ((size_t)INT32_MAX)

static const char *const MAIN_GATES[] = {"main3", "main4", "main4-ac"};
static const char *const COEFFICIENT_SECTIONS[GP_GATE_COEFFICIENTS] = {
    "patterns.qa",  "patterns.qb",  "patterns.qc",     "patterns.qd",
    "patterns.qab", "patterns.qac", "patterns.qconst", "patterns.qdnext"};
static const char *const TABLE_SECTIONS[GP_TABLE_WIDTH] = {"tables.a", "tables.b", "tables.c"};
static const char *const HINT_SECTIONS[GP_MAX_WIDTH] = {"hints.a", "hints.b", "hints.c", "hints.d"};
/* A setup's name for the description of its hints. */
static const char HINT_DESCRIPTION[] = "hints.description";

bool gp_features_have(gp_features features, gp_pattern_column column) {
    if (column == GP_COLUMN_QD || column == GP_COLUMN_QDNEXT) return features.main != GP_MAIN3;
    if (column == GP_COLUMN_QAC) return features.main == GP_MAIN4_AC;
    if (column == GP_COLUMN_MAIN || column == GP_COLUMN_RESCUE) return features.rescue;
    return column < GP_COLUMN_LOOKUP || features.lookups;
}

void gp_main_gate_factors(gp_fr factors[GP_GATE_COEFFICIENTS], const gp_fr cells[GP_MAX_WIDTH],
                          gp_fr next_d) {
    memcpy(&factors[GP_COLUMN_QA], cells, GP_MAX_WIDTH * sizeof *cells);
    factors[GP_COLUMN_QAB] = gp_fr_mul(cells[0], cells[1]);
    factors[GP_COLUMN_QAC] = gp_fr_mul(cells[0], cells[2]);
    factors[GP_COLUMN_QCONST] = gp_fr_one();
    factors[GP_COLUMN_QDNEXT] = next_d;
}

void gp_rescue_gate_terms(gp_fr terms[3], const gp_fr cells[GP_MAX_WIDTH]) {
    terms[0] = gp_fr_sub(gp_fr_sqr(cells[0]), cells[1]);
    terms[1] = gp_fr_sub(gp_fr_sqr(cells[1]), cells[2]);
    terms[2] = gp_fr_sub(gp_fr_mul(cells[0], cells[2]), cells[3]);
}

typedef struct {
    gp_assembly *assembly;
    const gp_container *file;
} source;

static gp_sections sections_of(source from) {
    return (gp_sections){from.file, &from.assembly->sections};
}

static gp_status require_some(size_t count, source from, const char *name) {
    return count ? GP_OK : GP_BAD_INPUT(from.file, "section %s is empty", name);
}

static gp_status take_scalars(const gp_u256 **out, size_t *count, source from, const char *name) {
    const void *data;
    GP_TRY(gp_take_array(&data, count, sections_of(from), name, sizeof **out));
    GP_TRY(require_some(*count, from, name));
    *out = data;
    const size_t bad = gp_first_unreduced(data, *count);
    if (bad == *count) return GP_OK;
    return GP_BAD_INPUT(from.file, "section %s: scalar %zu is not below the modulus", name, bad);
}

static gp_status take_indices(const uint32_t **out, size_t *count, source from, const char *name,
                              size_t limit, bool may_be_none) {
    GP_TRY(gp_take_indices(out, count, sections_of(from), name, limit, may_be_none));
    return require_some(*count, from, name);
}

static bool is_text(const cJSON *item, const char *text) {
    return item && cJSON_IsString(item) && strcmp(item->valuestring, text) == 0;
}

static gp_status read_gates(source from, size_t width) {
    gp_features *features = &from.assembly->features;
    const cJSON *gates = cJSON_GetObjectItemCaseSensitive(from.assembly->description, "gates");
    const cJSON *first = cJSON_IsArray(gates) ? gates->child : NULL;
    for (features->main = GP_MAIN3; features->main <= GP_MAIN4_AC; features->main++) {
        if (!is_text(first, MAIN_GATES[features->main])) continue;
        features->rescue = width == 4 && is_text(first->next, "rescue");
        if (gp_features_width(*features) == width &&
            cJSON_GetArraySize(gates) == 1 + features->rescue)
            return GP_OK;
    }
    return GP_BAD_INPUT(from.file, "its gates are not those of %s: %s", from.file->scheme,
                        width == 3 ? "main3 alone" : "main4 or main4-ac, and optionally rescue");
}

static gp_status read_table_list(source from, size_t width) {
    gp_assembly *a = from.assembly;
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(a->description, "tables");
    if (list && !cJSON_IsArray(list)) return GP_BAD_INPUT(from.file, "tables is not a list");
    if (!list || !list->child) return GP_OK;
    if (width == 3) return GP_BAD_INPUT(from.file, "%s has no lookup tables", from.file->scheme);
    a->tables = calloc((size_t)cJSON_GetArraySize(list), sizeof *a->tables);
    if (!a->tables) return GP_NO_MEMORY();
    for (const cJSON *item = list->child; item; item = item->next) {
        gp_json_reader reader = {from.file->name, item, GP_BAD_FILE};
        gp_table *table = &a->tables[a->table_count++];
        *table = (gp_table){gp_json_text(&reader, "name"), .first = a->table_rows};
        table->id = gp_json_fr(&reader, "id");
        table->rows = gp_json_count(&reader, "rows", (size_t)1 << GP_ASSEMBLY_MAX_LOG_N);
        gp_json_require(&reader, table->rows, "rows", "is 0 in a table");
        GP_TRY(reader.status);
        a->table_rows += table->rows;
    }
    return GP_OK;
}

static gp_status read_description(source from, size_t width) {
    gp_circuit *base = &from.assembly->base;
    GP_TRY(
        gp_take_json(&from.assembly->description, sections_of(from), "description", "description"));
    gp_json_reader reader = {from.file->name, from.assembly->description, GP_BAD_FILE};
    const size_t log_n = gp_json_count(&reader, "log_rows", UINT32_MAX);
    base->publics = gp_json_count(&reader, "inputs", MAX_VARIABLES);
    GP_TRY(reader.status);
    if (log_n < GP_ASSEMBLY_MIN_LOG_N || log_n > GP_ASSEMBLY_MAX_LOG_N)
        return GP_BAD_INPUT(from.file, "has 2^%zu rows; gpuprove takes from 2^%d to 2^%d", log_n,
                            GP_ASSEMBLY_MIN_LOG_N, GP_ASSEMBLY_MAX_LOG_N);
    base->log_n = (unsigned)log_n;
    base->generator = GP_ZKSYNC_GENERATOR;
    GP_TRY(read_gates(from, width));
    return read_table_list(from, width);
}

static gp_status read_patterns(source from) {
    gp_assembly *a = from.assembly;
    const uint32_t **patterns = a->patterns;
    size_t *count = &a->pattern_count;
    a->constant_count = *count = GP_ANY_LENGTH;
    GP_TRY(take_scalars(&a->constants, &a->constant_count, from, "constants"));
    for (gp_pattern_column c = 0; c < GP_GATE_COEFFICIENTS; c++)
        if (gp_features_have(a->features, c))
            GP_TRY(take_indices(&patterns[c], count, from, COEFFICIENT_SECTIONS[c],
                                a->constant_count, false));
    if (a->features.rescue)
        GP_TRY(take_indices(&patterns[GP_COLUMN_MAIN], count, from, "patterns.gates", 4, false));
    if (a->table_count)
        GP_TRY(take_indices(&patterns[GP_COLUMN_LOOKUP], count, from, "patterns.table",
                            a->table_count, true));
    patterns[GP_COLUMN_RESCUE] = patterns[GP_COLUMN_MAIN];
    patterns[GP_COLUMN_TYPE] = patterns[GP_COLUMN_LOOKUP];
    return GP_OK;
}

static gp_status read_rows(source from) {
    gp_assembly *a = from.assembly;
    gp_circuit *base = &a->base;
    base->gates = GP_ANY_LENGTH;
    GP_TRY(take_indices(&a->rows, &base->gates, from, "rows", a->pattern_count, false));
    if (base->gates >> base->log_n)
        return GP_BAD_INPUT(from.file, "has %zu rows, but at most 2^%u - 1 fit", base->gates,
                            base->log_n);
    for (size_t row = 0; row < base->publics; row++)
        if (row == base->gates ||
            (a->features.rescue && !(a->patterns[GP_COLUMN_MAIN][a->rows[row]] & 1)))
            return GP_BAD_INPUT(from.file, "row %zu takes a public input, but has no main gate",
                                row);
    return GP_OK;
}

static gp_status check_order(source from, const gp_table *table) {
    const gp_assembly *a = from.assembly;
    for (size_t row = 1; row < table->rows; row++) {
        gp_u256 before[GP_TABLE_WIDTH];
        for (unsigned j = 0; j < GP_TABLE_WIDTH; j++)
            before[j] = a->table_columns[j][table->first + row - 1];
        if (gp_table_compare(a, before, table->first + row) >= 0)
            return GP_BAD_INPUT(from.file, "row %zu of table %.80s is not above the row before it",
                                row, table->name);
    }
    return GP_OK;
}

static gp_status read_tables(source from) {
    gp_assembly *a = from.assembly;
    for (unsigned j = 0; j < GP_TABLE_WIDTH; j++)
        GP_TRY(take_scalars(&a->table_columns[j], &a->table_rows, from, TABLE_SECTIONS[j]));
    for (size_t i = 0; i < a->table_count; i++)
        GP_TRY(check_order(from, &a->tables[i]));

    size_t lookups = 0;
#pragma omp parallel for reduction(+ : lookups) if (a->base.gates > 1 << 16)
    for (size_t row = 0; row < a->base.gates; row++)
        lookups += a->patterns[GP_COLUMN_LOOKUP][a->rows[row]] != GP_EMPTY_HINT;
    a->lookups = lookups;
    a->features.lookups = lookups;
    a->base.witness_indices = lookups ? lookups + a->table_rows : 0;
    if ((a->base.witness_indices + 1) >> a->base.log_n)
        return GP_BAD_INPUT(from.file,
                            "has %zu lookups and %zu table rows, but at most 2^%u - 2 fit", lookups,
                            a->table_rows, a->base.log_n);
    return GP_OK;
}

static gp_status read_circuit(source from, size_t width) {
    from.assembly->sections.name = from.file->name;
    from.assembly->sections.checksum = from.file->checksum;
    GP_TRY(read_description(from, width));
    GP_TRY(read_patterns(from));
    GP_TRY(read_rows(from));
    return from.assembly->table_count ? read_tables(from) : GP_OK;
}

static gp_status read_hints(source from, const char *description_name) {
    gp_assembly *a = from.assembly;
    cJSON *description;
    GP_TRY(gp_take_json(&description, sections_of(from), description_name, HINT_DESCRIPTION));
    gp_json_reader reader = {from.file->name, description, GP_BAD_FILE};
    a->base.wires = gp_json_count(&reader, "variables", MAX_VARIABLES);
    gp_json_require(&reader, a->base.wires >= gp_max(a->base.publics, 1), "variables",
                    "is 0, or less than the number of public inputs");
    cJSON_Delete(description);
    GP_TRY(reader.status);
    for (size_t j = 0; j < gp_features_width(a->features); j++)
        GP_TRY(take_indices(&a->hints[j], &a->base.gates, from, HINT_SECTIONS[j], a->base.wires,
                            true));
    return GP_OK;
}

static int compare_ids(const void *left, const void *right) {
    const gp_table *a = left, *b = right;
    const int order = memcmp(&a->id, &b->id, sizeof a->id);
    return order ? order : (a->first > b->first) - (a->first < b->first);
}

/* Only its id tells a table from the others, and from the zeros that pad them. bellman checks
 * neither, so such circuits are still proved. */
static gp_status warn_of_ids(const gp_assembly *a) {
    gp_table *sorted = malloc(a->table_count * sizeof *sorted);
    if (!sorted) return GP_NO_MEMORY();
    memcpy(sorted, a->tables, a->table_count * sizeof *sorted);
    qsort(sorted, a->table_count, sizeof *sorted, compare_ids);
    for (const gp_table *table = sorted; table < sorted + a->table_count; table++) {
        if (gp_fr_is_zero(table->id))
            gp_log(GP_WARNING, "%s: table %.80s has the id 0, so a proof may look up 0, 0, 0 in it",
                   a->sections.name, table->name);
        if (table > sorted && gp_fr_equal(table[-1].id, table->id))
            gp_log(GP_WARNING,
                   "%s: tables %.80s and %.80s have the same id, so a proof may take the rows of "
                   "one for the other's",
                   a->sections.name, table[-1].name, table->name);
    }
    free(sorted);
    return GP_OK;
}

gp_status gp_assembly_import(gp_assembly *assembly, const gp_input *input, size_t width) {
    gp_container file;
    GP_TRY(gp_container_open(&file, input, "circuit"));
    GP_TRY(read_circuit((source){assembly, &file}, width));
    return assembly->lookups ? warn_of_ids(assembly) : GP_OK;
}

gp_status gp_assembly_import_hints(gp_circuit *assembly, const gp_input *input) {
    gp_container file;
    const source from = {(gp_assembly *)assembly, &file};
    GP_TRY(gp_open_hints(&file, input, &from.assembly->sections));
    return read_hints(from, "description");
}

gp_status gp_assembly_open(gp_assembly *assembly, const gp_container *setup, size_t width) {
    GP_TRY(read_circuit((source){assembly, setup}, width));
    return read_hints((source){assembly, setup}, HINT_DESCRIPTION);
}

void gp_assembly_free(gp_assembly *assembly) {
    cJSON_Delete(assembly->description);
    free(assembly->tables);
}
