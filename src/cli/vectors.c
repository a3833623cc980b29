#include "cli/vectors.h"

#include <stdlib.h>

#include "base/log.h"
#include "proto/merkle.h"

gp_status gp_run_start_vectors(gp_run *run, size_t count) {
    const char *path = run->options.value[GP_OPT_OUTPUT];
    GP_TRY(gp_claim_output(path ? path : "-", "the result", GP_WRITES_PLAIN));
    run->vectors = calloc(count, sizeof *run->vectors);
    if (!run->vectors) return GP_NO_MEMORY();
    run->vector_count = count;
    return gp_device_open(&run->device, &run->options.device);
}

gp_status gp_run_read_values(gp_run *run, gp_vector *vector, const char *path, gp_field field) {
    GP_TRY(gp_input_open(&vector->input, path));
    return gp_vector_read(vector, gp_values_of(field), run->options.input_format);
}

gp_status gp_option_field(gp_field *field, const gp_options *options) {
    const char *names[GP_FIELDS];
    for (gp_field f = 0; f < GP_FIELDS; f++)
        names[f] = gp_facts(f).name;
    if (!options->value[GP_OPT_FIELD])
        return GP_FAIL(GP_USAGE, "name the field: --field bn254, goldilocks or babybear");
    size_t choice = 0;
    GP_TRY(gp_options_choice(&choice, options, GP_OPT_FIELD, names, GP_FIELDS));
    *field = (gp_field)choice;
    return GP_OK;
}

gp_status gp_option_generator(gp_element *generator, const gp_options *options, gp_field field) {
    *generator = gp_element_from_u64(field, gp_facts(field).generator);
    GP_TRY(gp_options_element(generator, options, GP_OPT_GENERATOR, field));
    if (!gp_element_equal(field, gp_element_root_from(field, *generator, 1), gp_element_one(field)))
        return GP_OK;
    return GP_FAIL(GP_USAGE,
                   "--generator %s is a square in %s, so its roots of unity have too low an order",
                   options->value[GP_OPT_GENERATOR], gp_facts(field).name);
}

gp_status gp_column_size(unsigned *log_n, const gp_vector *vector, gp_field field, size_t columns) {
    const gp_input *input = &vector->input;
    const size_t count = vector->count, n = count / columns;
    if (!count) return GP_BAD_INPUT(input, "holds no values");
    if (count % columns)
        return GP_BAD_INPUT(input, "has %zu values, which do not make %zu equal columns", count,
                            columns);
    *log_n = gp_log2_up(n);
    const size_t above = (size_t)1 << *log_n;
    const char *each = columns > 1 ? " in each column" : "";
    if (n != above)
        return GP_BAD_INPUT(input,
                            "has %zu values%s, which is not a power of two: %zu more than %zu, and "
                            "%zu fewer than %zu",
                            n, each, n - above / 2, above / 2, above - n, above);
    const gp_field_facts facts = gp_facts(field);
    if (*log_n > facts.two_adicity)
        return GP_BAD_INPUT(input, "has 2^%u values%s, but %s has no domain larger than 2^%u",
                            *log_n, each, facts.name, facts.two_adicity);
    return GP_OK;
}

gp_status gp_run_open_result(gp_run *run, gp_item_kind kind, size_t count) {
    gp_stage("open output");
    return gp_vector_writer_open(&run->writer, &run->outputs[0], run->options.value[GP_OPT_OUTPUT],
                                 kind, count);
}

gp_status gp_run_close_result(gp_run *run) {
    gp_stage("flush");
    gp_vector_writer_close(&run->writer);
    GP_TRY(gp_outputs_close(run->outputs, 1, GP_OK));
    const char *path = run->options.value[GP_OPT_OUTPUT];
    if (path && strcmp(path, "-") != 0) gp_log(GP_INFO, "wrote %s", path);
    return GP_OK;
}

gp_status gp_run_write_digests(gp_run *run, gp_hash hash, const gp_digest *digests, size_t count) {
    gp_item_kind kind = gp_values_of(gp_is_bn254(hash) ? GP_BN254 : gp_hash_field(hash));
    kind.numbers = sizeof(gp_u256) / kind.number_size;
    GP_TRY(gp_run_open_result(run, kind, count));
    gp_stage(NULL);
    for (size_t i = 0; i < count; i++) {
        const gp_u256 words = gp_digest_words(hash, digests[i]);
        size_t bytes = sizeof words;
        memcpy(gp_vector_writer_room(&run->writer, &bytes), &words, sizeof words);
        gp_vector_writer_advance(&run->writer, bytes);
    }
    return gp_run_close_result(run);
}
