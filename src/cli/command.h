/* What the subcommands share. */
#ifndef GP_CLI_COMMAND_H
#define GP_CLI_COMMAND_H

#include "cli/claims.h"
#include "cli/options.h"
#include "cli/paths.h"
#include "format/vector_writer.h"
#include "scheme/setup.h"

/* One run of a command. main() frees all of it, so a command may return at any point. */
typedef struct {
    gp_options options;
    char **files; /* the words after the command's name */
    size_t file_count;
    bool errors_printed; /* whether the command has told of its own failure */

    gp_device *device;
    gp_input inputs[3];
    size_t input_count;
    gp_ceremony ceremony;
    gp_setup setup;
    gp_witness witness;
    gp_document documents[2];
    gp_vector *vectors;
    size_t vector_count;
    gp_output outputs[2];
    gp_vector_writer writer;
} gp_run;

typedef struct {
    const char *name, *usage, *summary;
    size_t fewest_files, most_files;
    gp_option_set options;
    gp_status (*run)(gp_run *run);
} gp_command;

extern const gp_command GP_SETUP_COMMAND, GP_PROVE_COMMAND, GP_VERIFY_COMMAND, GP_NTT_COMMAND,
    GP_MSM_COMMAND, GP_COMMIT_COMMAND, GP_DUMP_COMMAND, GP_EXPORT_COMMAND, GP_DEVICES_COMMAND;

/* Opens an input that lasts as long as the run. */
gp_status gp_run_open(gp_run *run, const gp_input **input, const char *path);
/* Reads a key or a proof. A proof's public inputs come from `publics_path` if that is not NULL.
 * `most` is as for gp_input_open_within. */
gp_status gp_run_read_document(gp_run *run, gp_document *document, const gp_scheme **scheme,
                               const char *path, const char *publics_path, size_t most);
/* Fails unless the document is of this kind, and, if a proof, has its public inputs. */
gp_status gp_require_document(const gp_document *document, gp_document_kind kind);
void gp_run_free(gp_run *run);

/* describe.c: prints what a file is, as "name: value" lines. */
gp_status gp_describe(gp_run *run, const gp_input *input);

#endif
