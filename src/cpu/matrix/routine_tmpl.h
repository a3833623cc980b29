/* Interprets a routine, each step for a block of rows. Values are below p.
 *
 * A field first defines `stretch`, load_cell and store_cell, and on registers CONSTANT, PRODUCT,
 * SUM and DIFFERENCE. INVERT takes a whole block, if the field's routines have inverses. */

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
#ifdef INVERT
        } else if (step->kind == GP_OP_INVERT) {
            INVERT(out, a);
#endif
        } else {
            store_cell(s, step->b, step->c, a);
        }
    }
}

static block *own_places(void *scratch, const gp_routine *routine) {
    return (block *)scratch + (size_t)omp_get_thread_num() * routine->places;
}
