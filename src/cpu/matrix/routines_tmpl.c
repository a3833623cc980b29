/* Routines over Goldilocks, and the entries for routines of every kind. */
#include "cpu/matrix/rows.h"
#include "cpu/matrix/words.h"

typedef struct {
    const gp_routine_data *data;
    size_t first;
} stretch;

/* Montgomery's trick down each lane and then across, with ones in place of zeros. */
static void invert(block *out, const block *in) {
    words factors[REGISTERS], product = splat(1);
    for (int i = 0; i < REGISTERS; i++) {
        factors[i] = in->part[i] - (words)(in->part[i] == 0);
        out->part[i] = product;
        product = times(product, factors[i]);
    }
    gp_gl before[WORDS], all = 1;
    for (int lane = 0; lane < WORDS; all = gp_gl_mul(all, product[lane++]))
        before[lane] = all;
    all = gp_gl_inv(all);
    for (int lane = WORDS; lane-- > 0; all = gp_gl_mul(all, product[lane]))
        before[lane] = gp_gl_mul(before[lane], all);
    product = load_words(before);
    for (int i = REGISTERS; i-- > 0; product = times(product, factors[i]))
        out->part[i] = canonical(times(out->part[i], product)) & (words)(in->part[i] != 0);
}

static void load_cell(block *out, const stretch *s, uint32_t source, uint32_t column,
                      uint32_t rotation) {
    const gp_gl *cells = s->data->sources[source];
    load_rows(out, cells + column * s->data->rows, s->first + rotation, s->data->rows, 0);
}

static void store_cell(stretch *s, uint32_t column, uint32_t plane, const block *value) {
    gp_gl *cells = s->data->sources[GP_OUTPUT];
    (void)plane;
    store_rows(cells + column * s->data->rows, s->first, s->data->rows, value);
}

#define CONSTANT(a) splat(a)
#define PRODUCT(a, b) canonical(times(a, b))
#define SUM plus
#define DIFFERENCE minus
#define INVERT invert
#include "cpu/matrix/routine_tmpl.h"

static void prepare(gp_backend *b, const gp_routine *routines, size_t count) {
    (void)b, (void)routines, (void)count;
}

static size_t run_size(gp_backend *b, const gp_routine *routine) {
    (void)b;
    return most_threads() * routine->places * sizeof(block);
}

static void run(gp_backend *b, const gp_routine *routine, const gp_routine_data *data,
                void *scratch) {
    (void)b;
    if (routine->kind != GP_GL_MAP) {
        LEVEL(gp_cpu_run_babybear)(routine, data, scratch);
        return;
    }
#pragma omp parallel for schedule(dynamic, 16) if (data->rows > ROWS)
    for (size_t first = 0; first < data->rows; first += ROWS)
        run_block(own_places(scratch, routine), routine, &(stretch){data, first});
}

void LEVEL(gp_cpu_set_routines)(gp_matrix_kernels *kernels) {
    kernels->prepare = prepare;
    kernels->run_size = run_size;
    kernels->run = run;
}
