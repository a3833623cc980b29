/* Reads and checks a circuit's description, and lays out its columns. */
#include "scheme/boojum/protocol.h"

#include <stdlib.h>

#include "format/description.h"

/* The variants of upstream's LookupParameters and TreeNode. */
enum { NO_LOOKUPS, ID_IN_A_VARIABLE = 3, ID_IN_A_CONSTANT };
enum { EMPTY, LEAF, FORK };

typedef struct {
    gp_boojum *b;
    gp_json_reader json;
    gp_cursor geometry;
    gp_selector selectors[GP_BOOJUM_MAX_GATES]; /* by upstream's index */
    bool placed[GP_BOOJUM_MAX_GATES];
} reader;

static size_t take(reader *r, const char *name, size_t least, size_t most) {
    return gp_json_within(&r->json, gp_take_u64(&r->geometry), name, least, most);
}

static unsigned take_log(reader *r, const char *name, unsigned least, size_t most) {
    const size_t value = take(r, name, (size_t)1 << least, (size_t)1 << most);
    gp_json_require(&r->json, !(value & (value - 1)), name, "is not a power of two");
    return gp_log2_up(value);
}

static void read_lookups(reader *r) {
    gp_boojum *b = r->b;
    const uint32_t variant = gp_take_u32(&r->geometry);
    if (variant == NO_LOOKUPS) return;
    gp_json_require(&r->json, variant >= ID_IN_A_VARIABLE, "lookup_parameters",
                    "asks for lookups in general columns, which no Boojum prover has");
    const size_t width =
        gp_json_within(&r->json, gp_take_u32(&r->geometry), "the lookup width", 1, b->variables);
    b->table_columns = width + 1;
    b->lookup_span = width + (variant == ID_IN_A_VARIABLE);
    b->lookups =
        take(r, "num_repetitions", 1, (b->variables - b->first_lookup) / gp_max(b->lookup_span, 1));
    gp_take(&r->geometry, 1);
}

static void read_publics(reader *r) {
    gp_boojum *b = r->b;
    b->public_count = take(r, "the number of public inputs", 0, GP_BOOJUM_MAX_PUBLICS);
    for (size_t i = 0; i < b->public_count; i++) {
        b->publics[i].column = take(r, "a public input's column", 0, b->variables - 1);
        b->publics[i].row = take(r, "a public input's row", 0, gp_boojum_rows(b) - 1);
    }
}

static void read_selectors(reader *r, gp_selector at) {
    const uint32_t variant = gp_take_u32(&r->geometry);
    if (variant == LEAF) {
        const size_t index = take(r, "gate_idx", 0, GP_BOOJUM_MAX_GATES - 1);
        gp_json_require(&r->json, !r->placed[index], "gate_idx", "appears twice");
        r->placed[index] = true;
        r->selectors[index] = at;
        gp_take(&r->geometry, 18);
    }
    if (variant != FORK) return;
    gp_json_within(&r->json, at.depth + 1, "the depth of selectors_placement", 0,
                   gp_min(r->b->constants, GP_BOOJUM_MAX_DEPTH));
    if (r->json.status != GP_OK) return;
    read_selectors(r, (gp_selector){at.depth + 1, at.path | UINT32_C(1) << at.depth});
    read_selectors(r, (gp_selector){at.depth + 1, at.path});
}

static void read_geometry(reader *r) {
    gp_boojum *b = r->b;
    b->first_lookup = take(r, "num_columns_under_copy_permutation", 0, b->variables);
    take(r, "num_witness_columns", 0, b->witnesses);
    take(r, "num_constant_columns", 0, b->constants);
    gp_take(&r->geometry, 8);
    read_lookups(r);
    const unsigned log_n = b->fri.log_n = take_log(r, "domain_size", 1, GP_BOOJUM_MAX_LOG_N);
    b->table_rows =
        take(r, "total_tables_len", b->lookups != 0, b->lookups ? gp_boojum_rows(b) : 0);
    read_publics(r);
    take(r, "extra_constant_polys_for_selectors", 0, b->constants);
    const size_t ids = b->lookups && b->lookup_span < b->table_columns;
    if (take(r, "the length of table_ids_column_idxes", ids, ids)) {
        b->table_id = take(r, "table_ids_column_idxes", 0, b->constants - 1);
        gp_json_within(&r->json, b->constants, "constants", 1, GP_BOOJUM_MAX_COLUMNS);
    }
    const unsigned room = GP_BOOJUM_MAX_LOG_DOMAIN - log_n;
    b->log_chunks = take_log(r, "quotient_degree", 0, gp_min(room, GP_BOOJUM_MAX_LOG_CHUNKS));
    read_selectors(r, (gp_selector){0});
    b->fri.log_blowup = take_log(r, "fri_lde_factor", 1, gp_min(room, GP_BOOJUM_MAX_LOG_LDE));
    b->fri.shape.log_cap =
        take_log(r, "cap_size", 0, gp_min(log_n + b->fri.log_blowup - 1, GP_BOOJUM_MAX_LOG_CAP));
}

/* A query gives log_blowup bits. Upstream trades bits of work for those that its last query has to
 * spare, and then refuses the proof, whose settings no longer fit. */
static void read_security(reader *r) {
    gp_fri_parameters *fri = &r->b->fri;
    fri->shape.hash = gp_member_hash(&r->json, GP_POSEIDON2_GOLDILOCKS, GP_POSEIDON2_BN254);
    const size_t level = gp_member_number(&r->json, "security_level", 1, GP_BOOJUM_MAX_SECURITY);
    fri->pow_bits =
        gp_member_number(&r->json, "pow_bits", 0, gp_min(level - 1, GP_BOOJUM_MAX_POW_BITS));
    if (r->json.status != GP_OK) return;
    r->b->security_level = level;
    fri->queries = gp_div_up(level - fri->pow_bits, fri->log_blowup);
    const size_t spare = fri->queries * fri->log_blowup + fri->pow_bits - level;
    gp_json_require(&r->json, !spare || spare > fri->pow_bits, "pow_bits",
                    "is more than the security level needs, so Boojum would refuse every proof");
}

static void read_gate(reader *r, gp_boojum_gate *gate) {
    gp_constraints *constraints = &r->b->constraints;
    gate->name = gp_json_text(&r->json, "name");
    gate->first_term = constraints->term_count;
    gate->repetitions = gp_member_number(&r->json, "repetitions", 0, GP_MAX_TERMS);
    gate->terms = gp_member_number(&r->json, "terms", 0, GP_MAX_TERMS);
    constraints->term_count += gate->repetitions * gate->terms;
    if (!cJSON_GetObjectItemCaseSensitive(r->json.object, "index")) return;
    const size_t index = gp_member_number(&r->json, "index", 0, GP_BOOJUM_MAX_GATES - 1);
    gp_json_require(&r->json, r->placed[index] || !gate->terms, "a gate's index",
                    "is not in selectors_placement");
    gate->selector = r->selectors[index];
}

static void read_gates(reader *r) {
    gp_boojum_gate *gate = r->b->gates;
    for (const cJSON *item =
             gp_member_list(&r->json, &r->b->gate_count, "gates", 0, GP_BOOJUM_MAX_GATES);
         item; item = item->next) {
        r->json.object = item;
        read_gate(r, gate++);
    }
}

static gp_status read_description(gp_boojum *b, gp_sections from) {
    GP_TRY(gp_take_json(&b->description, from, "description", "description"));
    GP_TRY(gp_serde_encode(&b->geometry, &GP_BOOJUM_GEOMETRY,
                           cJSON_GetObjectItemCaseSensitive(b->description, "fixed_parameters"),
                           from.file->name, "fixed_parameters"));
    reader r = {b, {from.file->name, b->description, GP_BAD_FILE}, {gp_buffer_bytes(&b->geometry)}};
    b->variables = gp_member_number(&r.json, "variables", 1, GP_BOOJUM_MAX_COLUMNS);
    b->witnesses = gp_member_number(&r.json, "witnesses", 0, GP_BOOJUM_MAX_COLUMNS);
    b->constants = gp_member_number(&r.json, "constants", 0, GP_BOOJUM_MAX_COLUMNS);
    read_geometry(&r);
    gp_json_within(&r.json, (b->variables + b->witnesses) << b->fri.log_n, "the number of cells", 1,
                   INT32_MAX);
    read_security(&r);
    read_gates(&r);
    return r.json.status;
}

static gp_status read_constraints(gp_boojum *b, gp_sections from) {
    gp_column_group *groups = b->constraints.groups;
    groups[0] = (gp_column_group){{GP_WITNESS, 0}, b->variables};
    groups[1] = (gp_column_group){{GP_WITNESS, (uint32_t)b->variables}, b->witnesses};
    groups[2] = (gp_column_group){{GP_SETUP, (uint32_t)b->variables}, b->constants};
    GP_TRY(gp_constraints_read(&b->constraints, from));
    size_t nodes = 0;
    for (const gp_boojum_gate *g = b->gates; g < b->gates + b->gate_count; g++) {
        const size_t terms = g->repetitions * g->terms;
        const unsigned degree = gp_constraints_degree(&b->constraints, g->first_term, terms);
        if (terms && degree + g->selector.depth > (1u << b->log_chunks) + 1)
            return GP_BAD_INPUT(from.file,
                                "gate %.80s has degree %u with its selector, but quotient_degree "
                                "allows %u",
                                g->name, degree + g->selector.depth, (1u << b->log_chunks) + 1);
        /* Each gate is weighed alone, so what two share costs twice. */
        GP_TRY(gp_constraints_count(&nodes, &b->constraints, g->first_term, terms));
        if (nodes > GP_MAX_FILE_NODES)
            return GP_BAD_INPUT(from.file,
                                "its gates need more than %zu nodes, counted gate by gate",
                                GP_MAX_FILE_NODES);
    }
    return GP_OK;
}

/* 1, and then the least non-squares that lie in cosets of their own. */
static void find_shifts(gp_boojum *b) {
    gp_gl cosets[GP_BOOJUM_MAX_COLUMNS] = {1};
    b->shifts[0] = 1;
    for (size_t found = 1, k = 2; found < b->variables; k++) {
        cosets[found] = gp_gl_pow(k, gp_boojum_rows(b));
        size_t same = 0;
        while (cosets[same] != cosets[found])
            same++;
        if (same == found && gp_gl_pow(k, GP_GOLDILOCKS_P / 2) != 1) b->shifts[found++] = k;
    }
}

static gp_status lay_out(gp_boojum *b) {
    const size_t one = b->lookups != 0, trace = b->variables + b->witnesses;
    const size_t fixed = b->variables + b->constants, chunks = (size_t)1 << b->log_chunks;
    b->products = gp_div_up(b->variables, chunks);
    b->widths[GP_WITNESS] = trace + one;
    b->widths[GP_SETUP] = fixed + b->table_columns;
    b->widths[GP_STAGE_2] = 2 * (b->products + b->lookups + one);
    b->widths[GP_QUOTIENT] = 2 * chunks;
    const struct {
        size_t point, oracle, first, count;
    } runs[] = {
        {GP_AT_Z, GP_WITNESS, 0, trace},
        {GP_AT_Z, GP_SETUP, b->variables, b->constants},
        {GP_AT_Z, GP_SETUP, 0, b->variables},
        {GP_AT_Z, GP_STAGE_2, 0, b->products},
        {GP_AT_Z, GP_WITNESS, trace, one},
        {GP_AT_Z, GP_STAGE_2, b->products, b->lookups + one},
        {GP_AT_Z, GP_SETUP, fixed, b->table_columns},
        {GP_AT_Z, GP_QUOTIENT, 0, chunks},
        {GP_AT_NEXT, GP_STAGE_2, 0, 1},
        {GP_AT_ZERO, GP_STAGE_2, b->products, b->lookups + one},
    };
    gp_buffer cells = {0};
    for (size_t i = 0; i < GP_COUNT(runs); i++) {
        const bool extended = runs[i].oracle >= GP_STAGE_2;
        for (size_t j = runs[i].first; j < runs[i].first + runs[i].count; j++)
            gp_buffer_append(
                &cells,
                &(gp_cell){(uint32_t)runs[i].oracle, (uint32_t)j << extended, .extended = extended},
                sizeof(gp_cell));
        b->first_opening[runs[i].point + 1] = cells.size / sizeof(gp_cell);
    }
    b->opened = cells.data;
    return cells.failed ? GP_NO_MEMORY() : GP_OK;
}

gp_status gp_boojum_read(gp_boojum *b, const gp_container *file) {
    b->sections = (gp_container){file->name, "circuit", GP_BOOJUM_NAME, .checksum = file->checksum};
    const gp_sections from = {file, &b->sections};
    GP_TRY(read_description(b, from));
    GP_TRY(read_constraints(b, from));
    find_shifts(b);
    return lay_out(b);
}

void gp_boojum_free(gp_boojum *b) {
    cJSON_Delete(b->description);
    free(b->geometry.data);
    free(b->opened);
    gp_constraints_free(&b->constraints);
}

gp_cell gp_boojum_lookup_cell(const gp_boojum *b, size_t lookup, size_t j) {
    if (j == b->lookup_span) return (gp_cell){GP_SETUP, (uint32_t)(b->variables + b->table_id)};
    return (gp_cell){GP_WITNESS, (uint32_t)(b->first_lookup + lookup * b->lookup_span + j)};
}
