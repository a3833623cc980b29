/* Routines over BabyBear. */
#include "cpu/matrix/course.h"

#define CONSTANT(a) splat(gp_bb_mul((gp_bb)(a), GP_BB_RADIX))
#define PRODUCT words_mul
#define SUM words_add
#define DIFFERENCE words_sub
#include "cpu/matrix/routine_tmpl.h"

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
