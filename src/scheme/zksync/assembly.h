/* An exported bellman assembly: the circuit, hint and witness files of gpuprove-circuits(5), which
 * both ZKsync schemes read. */
#ifndef GP_SCHEME_ZKSYNC_ASSEMBLY_H
#define GP_SCHEME_ZKSYNC_ASSEMBLY_H

#include "format/sections.h"
#include "proto/permutation.h"
#include "scheme/scheme.h"

#define GP_ZKSYNC_GENERATOR 7
#define GP_ASSEMBLY_MIN_LOG_N 2
#define GP_ASSEMBLY_MAX_LOG_N 26
#define GP_TABLE_WIDTH 3

typedef enum { GP_MAIN3, GP_MAIN4, GP_MAIN4_AC } gp_main_gate;

/* The fixed columns that depend only on a row's pattern. Keys list them in this order. */
typedef enum {
    GP_COLUMN_QA,
    GP_COLUMN_QB,
    GP_COLUMN_QC,
    GP_COLUMN_QD,
    GP_COLUMN_QAB,
    GP_COLUMN_QAC,
    GP_COLUMN_QCONST,
    GP_COLUMN_QDNEXT,
    GP_COLUMN_MAIN, /* the selectors of the two gates */
    GP_COLUMN_RESCUE,
    GP_COLUMN_LOOKUP, /* 1 on the rows that name a table */
    GP_COLUMN_TYPE,   /* that table's id */
    GP_PATTERN_COLUMNS,
    GP_GATE_COEFFICIENTS = GP_COLUMN_MAIN,
} gp_pattern_column;

/* Which gates and arguments a circuit uses. */
typedef struct {
    gp_main_gate main;
    bool rescue, lookups;
} gp_features;

static inline size_t gp_features_width(gp_features features) {
    return features.main == GP_MAIN3 ? 3 : 4;
}

bool gp_features_have(gp_features features, gp_pattern_column column);

/* What each coefficient of the main gate multiplies. With width 3, cells[3] is ignored. */
void gp_main_gate_factors(gp_fr factors[GP_GATE_COEFFICIENTS], const gp_fr cells[GP_MAX_WIDTH],
                          gp_fr next_d);
/* The three values that the Rescue gate wants to be zero. */
void gp_rescue_gate_terms(gp_fr terms[3], const gp_fr cells[GP_MAX_WIDTH]);

typedef struct {
    const char *name;
    gp_fr id;
    size_t first, rows; /* among the rows of all tables */
} gp_table;

/* The first member of a ZKsync scheme's circuit. Reading fills in `base`, except for srs_points,
 * wants_lagrange and srs. Every index has been checked. */
typedef struct {
    gp_circuit base;
    gp_features features;
    gp_container sections; /* those that a setup must keep */
    cJSON *description;

    const gp_u256 *constants;
    size_t constant_count, pattern_count;
    const uint32_t *rows; /* base.gates of them */
    /* Per pattern: a constant's index, the gates' bits or the table's index. NULL if absent. */
    const uint32_t *patterns[GP_PATTERN_COLUMNS];
    const uint32_t *hints[GP_MAX_WIDTH]; /* base.gates each */

    gp_table *tables;
    const gp_u256 *table_columns[GP_TABLE_WIDTH];
    size_t table_count, table_rows, lookups;
} gp_assembly;

/* The sign of cells - that row of the tables, in the tables' order. */
static inline int gp_table_compare(const gp_assembly *assembly, const gp_u256 *cells, size_t row) {
    for (unsigned j = 0; j < GP_TABLE_WIDTH; j++) {
        if (gp_u256_less(cells[j], assembly->table_columns[j][row])) return -1;
        if (gp_u256_less(assembly->table_columns[j][row], cells[j])) return 1;
    }
    return 0;
}

/* assembly.c */

/* Reads a circuit file, whose main gate must have this width. */
gp_status gp_assembly_import(gp_assembly *assembly, const gp_input *input, size_t width);
/* A scheme's `import_hints`. */
gp_status gp_assembly_import_hints(gp_circuit *assembly, const gp_input *input);
gp_status gp_assembly_open(gp_assembly *assembly, const gp_container *setup, size_t width);
/* Frees what it holds, but not itself. */
void gp_assembly_free(gp_assembly *assembly);

/* witness.c */

/* A scheme's `read_witness`. With lookups, the witness's indices are the table rows in order, each
 * once and once more for each lookup of it. */
gp_status gp_assembly_read_witness(const gp_circuit *assembly, gp_witness *witness,
                                   const gp_input *input);
/* A scheme's `check_witness`. */
gp_status gp_assembly_check_witness(const gp_circuit *assembly, const gp_witness *witness);

/* columns.c: the assembly on the device. Columns are values, in Montgomery form. */

typedef struct {
    const gp_assembly *assembly;
    size_t n;
    gp_poly *hints, *rows;
    /* Column c has sources[c][patterns[c][rows[r]]] on row r. */
    gp_poly *patterns[GP_PATTERN_COLUMNS], *sources[GP_PATTERN_COLUMNS];
} gp_loaded_assembly;

/* Also makes the device's roots of unity ZKsync's. */
void gp_assembly_load(gp_loaded_assembly *loaded, gp_device *device, const gp_assembly *assembly);
/* The labels' factors: 1, 5, 7 and 10. */
void gp_assembly_label_factors(gp_fr k[GP_MAX_WIDTH]);
void gp_assembly_permutation(gp_permutation *permutation, const char *const *sigma_names,
                             const gp_loaded_assembly *loaded);
/* A column's value for each pattern. An expression of such terms costs almost nothing. */
gp_term gp_pattern_term(const gp_loaded_assembly *loaded, gp_pattern_column column);
/* The n values of such an expression, with zeros after the circuit's rows. */
gp_poly *gp_pattern_values(const char *name, const gp_loaded_assembly *loaded, gp_term term);
/* The n values of a, b, c or d, from the witness's plain integers. */
gp_poly *gp_assembly_wire(const char *name, const gp_loaded_assembly *loaded,
                          const gp_poly *witness, unsigned column);
/* Reads the public inputs back from the witness. */
void gp_assembly_inputs(gp_fr *host, const gp_loaded_assembly *loaded, const gp_poly *witness);
/* Plain integers from the host, in Montgomery form. */
gp_poly *gp_upload_plain(gp_device *device, const char *name, const gp_u256 *host, size_t count);

#endif
