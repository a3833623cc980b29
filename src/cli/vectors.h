/* What ntt, msm and commit share: their vectors, roots of unity and result. */
#ifndef GP_CLI_VECTORS_H
#define GP_CLI_VECTORS_H

#include "cli/command.h"

/* Claims the output, makes room for the run's `count` vectors, and starts the device. */
gp_status gp_run_start_vectors(gp_run *run, size_t count);
gp_status gp_run_read_values(gp_run *run, gp_vector *vector, const char *path, gp_field field);

gp_status gp_option_field(gp_field *field, const gp_options *options);
/* --generator, or the field's own. */
gp_status gp_option_generator(gp_element *generator, const gp_options *options, gp_field field);
/* Fails unless the vector is `columns` columns of a length that the field can transform. */
gp_status gp_column_size(unsigned *log_n, const gp_vector *vector, gp_field field, size_t columns);

/* Opens run->writer on -o, or else on standard output. */
gp_status gp_run_open_result(gp_run *run, gp_item_kind kind, size_t count);
gp_status gp_run_close_result(gp_run *run);
/* A whole result: a digest is one item. */
gp_status gp_run_write_digests(gp_run *run, gp_hash hash, const gp_digest *digests, size_t count);

/* merkle.c */
gp_status gp_commit_merkle(gp_run *run);
/* stacked.c: its part for SWIRL's hashes */
gp_status gp_commit_stacked(gp_run *run, gp_hash hash, unsigned log_blowup, size_t columns);

#endif
