/* Interprets a routine, each step for a block of rows. Values are below p. */
#if GP_WORD_BITS == 64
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
#else
#include "cpu/matrix/course.h"

#define CONSTANT(a) splat(gp_bb_mul((gp_bb)(a), GP_BB_RADIX))
#define PRODUCT words_mul
#define SUM words_add
#define DIFFERENCE words_sub
#endif

static void run_block(block *places, const gp_routine *routine, stretch *s) {
    for (const gp_op *step = routine->steps; step < routine->steps + routine->count; step++) {
        block *restrict out = &places[step->place];
        if (step->kind == GP_OP_LOAD) {
            load_cell(out, s, step->a, step->b, step->c);
            continue;
        }
        if (!gp_operand_count(*step)) {
            const words value = CONSTANT(step->kind == GP_OP_LITERAL ? gp_literal_of(*step)
                                                                     : s->data->uniforms[step->a]);
            FOR_BLOCK(i) out->part[i] = value;
            continue;
        }
        const block *a = &places[routine->steps[step->a].place];
        const block *b = gp_operand_count(*step) == 2 ? &places[routine->steps[step->b].place] : a;
        if (step->kind == GP_OP_MUL) {
            FOR_BLOCK(i) out->part[i] = PRODUCT(a->part[i], b->part[i]);
        } else if (step->kind == GP_OP_ADD) {
            FOR_BLOCK(i) out->part[i] = SUM(a->part[i], b->part[i]);
        } else if (step->kind == GP_OP_SUB) {
            FOR_BLOCK(i) out->part[i] = DIFFERENCE(a->part[i], b->part[i]);
#if GP_WORD_BITS == 64
        } else if (step->kind == GP_OP_INVERT) {
            invert(out, a);
#endif
        } else {
            store_cell(s, step->b, step->c, a);
        }
    }
}

static block *own_places(void *scratch, const gp_routine *routine) {
    return (block *)scratch + (size_t)omp_get_thread_num() * routine->places;
}

#if GP_WORD_BITS == 32
void LEVEL(gp_cpu_run_babybear)(const gp_routine *routine, const gp_routine_data *data,
                                void *scratch) {
#pragma omp parallel for schedule(dynamic) if (stretch_count(data) > 1)
    for (size_t i = 0; i < stretch_count(data); i++) {
        stretch s;
        for (start_stretch(&s, data, routine->kind, i); s.first < s.end; s.first += ROWS) {
            start_block(&s);
            run_block(own_places(scratch, routine), routine, &s);
        }
        end_stretch(&s);
    }
}
#else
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

void LEVEL(gp_cpu_set_rows)(gp_matrix_kernels *kernels) {
    kernels->prepare = prepare;
    kernels->run_size = run_size;
    kernels->run = run;
    LEVEL(gp_cpu_set_scripts)(kernels);
    LEVEL(gp_cpu_set_blocks)(kernels);
}
#endif
