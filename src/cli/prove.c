#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/log.h"
#include "cli/command.h"
#include "cli/console.h"
#include "scheme/prover.h"

typedef struct {
    gp_run *run;
    gp_prover prover;
    bool loaded;
    long count;      /* of witnesses so far */
    gp_status worst; /* of their results */
} proving;

static gp_status claim_proof(char path[PATH_MAX], const gp_options *options, const char *witness) {
    char purpose[PATH_MAX + 16];
    snprintf(purpose, sizeof purpose, "the proof of %s", witness);
    if (options->value[GP_OPT_OUTPUT])
        snprintf(path, PATH_MAX, "%s", options->value[GP_OPT_OUTPUT]);
    else
        GP_TRY(gp_path_derive(path, witness, options->value[GP_OPT_OUT_DIR], ".proof"));
    return gp_claim_output(path, purpose);
}

static gp_status load_once(proving *p) {
    if (p->loaded) return GP_OK;
    gp_console_set_proof(-1);
    GP_TRY(gp_prover_load(&p->prover));
    gp_console_set_proof(p->count);
    p->loaded = true;
    return GP_OK;
}

static gp_status write_proof(gp_run *run, const gp_document *proof, const char *path) {
    GP_TRY(gp_output_open(&run->outputs[0], path));
    GP_TRY(gp_document_write(&run->outputs[0], proof));
    if (!run->options.value[GP_OPT_PUBLIC]) return GP_OK;
    GP_TRY(gp_output_open(&run->outputs[1], run->options.value[GP_OPT_PUBLIC]));
    return gp_json_write(run->outputs[1].stream, proof->publics);
}

/* The first witness is read before the setup is loaded, while the device is still starting. */
static gp_status prove_file(proving *p, const char *witness_path, const char *proof_path) {
    gp_run *run = p->run;
    gp_input input;
    gp_witness witness;
    gp_document proof = {0};
    gp_stage("read witness");
    gp_status status = gp_input_open(&input, witness_path);
    if (status == GP_OK) status = gp_prover_read_witness(&p->prover, &witness, &input);
    if (status == GP_OK) status = load_once(p);
    if (status == GP_OK) status = gp_prover_prove(&p->prover, &witness, &proof);
    if (status == GP_OK) {
        gp_stage("write proof");
        status = gp_outputs_close(run->outputs, 2, write_proof(run, &proof, proof_path));
    }
    gp_document_free(&proof);
    gp_input_close(&input);
    gp_stage(NULL);
    return status;
}

static gp_status print_result(const char *witness, const char *proof, gp_status status) {
    cJSON *result = cJSON_CreateObject();
    gp_json_add(&result, "witness", cJSON_CreateString(witness));
    gp_json_add(&result, "status", cJSON_CreateNumber(status));
    gp_json_add(&result, status == GP_OK ? "proof" : "error",
                cJSON_CreateString(status == GP_OK ? proof : gp_error()));
    char *line = cJSON_PrintUnformatted(result);
    cJSON_Delete(result);
    if (!line) return GP_NO_MEMORY();
    puts(line);
    cJSON_free(line);
    return gp_outputs_close(&(gp_output){"-", stdout}, 1, GP_OK);
}

/* A bad witness fails alone. Only a fault that would strike the next one too is returned. */
static gp_status prove_next(proving *p, const char *witness) {
    const gp_options *options = &p->run->options;
    char proof[PATH_MAX];
    gp_console_set_proof(p->count);
    gp_status status = options->value[GP_OPT_BATCH] ? gp_claim_input(witness) : GP_OK;
    if (status == GP_OK) status = claim_proof(proof, options, witness);
    if (status == GP_OK) status = prove_file(p, witness, proof);
    p->count++;
    if (status == GP_OK)
        gp_log(options->value[GP_OPT_BATCH] ? GP_DETAIL : GP_INFO, "wrote %s", proof);
    else if (status != GP_DEVICE)
        gp_console_error();
    if (options->value[GP_OPT_BATCH]) GP_TRY(print_result(witness, proof, status));
    if (status > p->worst) p->worst = status;
    return status == GP_DEVICE ? status : GP_OK;
}

static gp_status prove_lines(proving *p, FILE *list, const char *name) {
    char *line = NULL;
    size_t capacity = 0;
    gp_status status = GP_OK;
    for (ssize_t length; status == GP_OK && (length = getline(&line, &capacity, list)) >= 0;) {
        if (strlen(line) != (size_t)length) {
            status = GP_FAIL(GP_BAD_FILE, "%s: is not UTF-8 text with one path a line", name);
            break;
        }
        char *path = line + (strncmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
        path[strcspn(path, "\r\n")] = 0;
        if (path[strspn(path, " \t")]) status = prove_next(p, path);
    }
    if (status == GP_OK && ferror(list))
        status = GP_FAIL(GP_BAD_FILE, "%s: %s", name, strerror(errno));
    free(line);
    return status;
}

static gp_status prove_batch(proving *p, const char *path) {
    const bool piped = strcmp(path, "-") == 0;
    FILE *list = piped ? stdin : fopen(path, "re");
    if (!list) return GP_FAIL(GP_BAD_FILE, "%s: %s", path, strerror(errno));
    gp_status status = load_once(p);
    gp_stage(NULL);
    if (status == GP_OK) status = prove_lines(p, list, piped ? "standard input" : path);
    if (!piped) fclose(list);
    return status;
}

static gp_status check_usage(const gp_run *run) {
    const gp_options *options = &run->options;
    GP_TRY(gp_options_exclude(options, GP_OPT_OUTPUT, GP_OPT_OUT_DIR));
    if ((run->file_count > 1) == (options->value[GP_OPT_BATCH] != NULL))
        return GP_FAIL(GP_USAGE, "after the setup, give either witnesses or --batch LIST");
    if (run->file_count != 2 && (options->value[GP_OPT_OUTPUT] || options->value[GP_OPT_PUBLIC]))
        return GP_FAIL(GP_USAGE, "-o and --public go with one witness; use --out-dir for several");
    return GP_OK;
}

static gp_status claim_files(const gp_run *run) {
    const gp_options *options = &run->options;
    const char *folder = options->value[GP_OPT_OUT_DIR];
    if (folder && mkdir(folder, 0777) && errno != EEXIST)
        return GP_FAIL(GP_BAD_FILE, "%s: cannot make the folder: %s", folder, strerror(errno));
    if (options->value[GP_OPT_BATCH]) GP_TRY(gp_claim_output("-", "the batch's results"));
    char proof[PATH_MAX];
    for (size_t i = 1; i < run->file_count; i++)
        GP_TRY(claim_proof(proof, options, run->files[i]));
    return gp_claim_output(options->value[GP_OPT_PUBLIC], "the public inputs");
}

static gp_status run_prove(gp_run *run) {
    const gp_options *options = &run->options;
    const char *batch = options->value[GP_OPT_BATCH];
    const gp_input *input;
    GP_TRY(check_usage(run));
    gp_stage("read setup");
    GP_TRY(gp_run_open(run, &input, run->files[0]));
    GP_TRY(claim_files(run));
    GP_TRY(gp_device_open(&run->device, &options->device));
    GP_TRY(gp_setup_open(&run->setup, input));
    if (options->insecure_seed)
        gp_log(GP_WARNING, "with --insecure-seed a proof does not hide its witness");

    proving p = {
        run,
        {&run->setup, run->device, options->insecure_seed, batch ? SIZE_MAX : run->file_count - 1}};
    if (batch) GP_TRY(prove_batch(&p, batch));
    for (size_t i = 1; i < run->file_count; i++)
        GP_TRY(prove_next(&p, run->files[i]));
    run->errors_printed = p.worst != GP_OK;
    return p.worst;
}

const gp_command GP_PROVE_COMMAND = {
    "prove",
    "SETUP (WITNESS... | --batch LIST) [-o PROOF | --out-dir DIR] [--public FILE]",
    "Prove .wtns witnesses. Each proof is verified before it is written.",
    1,
    SIZE_MAX,
    GP_TAKES(OUTPUT) | GP_TAKES(OUT_DIR) | GP_TAKES(PUBLIC) | GP_TAKES(BATCH) | GP_TAKES(SEED),
    run_prove,
};
