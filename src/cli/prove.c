#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/list.h"
#include "cli/secret.h"
#include "cli/signals.h"
#include "scheme/batch.h"
#include "scheme/estimate.h"

typedef struct {
    gp_run *run;
    gp_list list; /* of --batch; zeroed without it */
    uint64_t shard, shards;
    gp_mac_key sealing;

    size_t named;    /* witnesses so far, of all shards */
    gp_status worst; /* of the witnesses' results */
} proving;

/* A witness that is not there fails alone, when it is opened. The proofs of other shards are
 * claimed too, so that all shards agree on which of two witnesses keeps a name. */
static gp_status claim_proof(char path[PATH_MAX], const gp_options *options, const char *witness,
                             bool ours) {
    if (strcmp(witness, "-") != 0 && access(witness, F_OK) != 0) return GP_OK;
    char real[PATH_MAX], purpose[PATH_MAX + 16];
    snprintf(purpose, sizeof purpose, "the proof of %s",
             gp_output_target(real, witness) ? real : witness);
    if (options->value[GP_OPT_OUTPUT])
        snprintf(path, PATH_MAX, "%s", options->value[GP_OPT_OUTPUT]);
    else
        GP_TRY(gp_path_derive(path, witness, options->value[GP_OPT_OUT_DIR], ".proof"));
    return ours ? gp_claim_output(path, purpose, GP_WRITES_DOCUMENT) : gp_claim_name(path, purpose);
}

static const char *next_path(proving *p) {
    if (p->list.stream) return gp_list_next(&p->list);
    return 1 + p->named < p->run->file_count ? p->run->files[1 + p->named] : NULL;
}

/* Another shard tells of its own witnesses' faults. */
static bool next_task(void *context, gp_task *task) {
    proving *p = context;
    for (const char *path; (path = next_path(p));) {
        const bool ours = p->named++ % p->shards == p->shard;
        snprintf(task->witness_path, PATH_MAX, "%s", path);
        task->proof_path[0] = 0;
        task->status = p->list.stream ? gp_claim_input(path) : GP_OK;
        if (task->status == GP_OK)
            task->status = claim_proof(task->proof_path, &p->run->options, path, ours);
        if (ours || task->status == GP_DEVICE) return true;
    }
    return false;
}

static gp_status write_proof(gp_run *run, const gp_document *proof, const char *path) {
    GP_TRY(gp_output_open(&run->outputs[0], path));
    GP_TRY(gp_document_write(&run->outputs[0], proof));
    if (!run->options.value[GP_OPT_PUBLIC]) return GP_OK;
    GP_TRY(gp_output_open(&run->outputs[1], run->options.value[GP_OPT_PUBLIC]));
    return gp_json_write(run->outputs[1].stream, proof->publics);
}

static gp_status print_result(const gp_task *task, gp_status status) {
    cJSON *result = cJSON_CreateObject();
    gp_json_add(&result, "witness", cJSON_CreateString(task->witness_path));
    gp_json_add(&result, "status", cJSON_CreateNumber(status));
    gp_json_add(&result, status == GP_OK ? "proof" : "error",
                cJSON_CreateString(status == GP_OK ? task->proof_path : gp_error()));
    if (status == GP_OK && task->skipped) gp_json_add(&result, "skipped", cJSON_CreateTrue());
    char *line = cJSON_PrintUnformatted(result);
    cJSON_Delete(result);
    if (!line) return GP_NO_MEMORY();
    gp_utf8_mend(line);
    gp_console_result(line);
    cJSON_free(line);
    return gp_outputs_close(&(gp_output){"-", stdout}, 1, GP_OK);
}

/* A bad witness fails alone. Only a fault that would strike the next one too is returned. */
static gp_status deliver(void *context, const gp_task *task) {
    proving *p = context;
    gp_status status = task->status;
    if (status == GP_OK && !task->skipped) {
        gp_stage("write proof");
        status = write_proof(p->run, &task->proof, task->proof_path);
        status = gp_outputs_close(p->run->outputs, 2, status);
    }
    gp_stage(NULL);
    if (status == GP_OK)
        gp_log(p->list.stream ? GP_DETAIL : GP_INFO, "%s %s", task->skipped ? "kept" : "wrote",
               task->proof_path);
    else if (status != GP_DEVICE)
        gp_console_error();
    if (p->list.stream) GP_TRY(print_result(task, status));
    if (status > p->worst) p->worst = status;
    return status == GP_DEVICE ? status : GP_OK;
}

/* This shard's; SIZE_MAX if a stream names them. */
static size_t count_witnesses(const proving *p) {
    const size_t all = p->list.stream ? p->list.count : p->run->file_count - 1;
    return all == SIZE_MAX ? all : (all + p->shards - 1 - p->shard) / p->shards;
}

static gp_status prove_all(proving *p) {
    gp_run *run = p->run;
    const char *const *value = run->options.value;
    if (value[GP_OPT_BATCH]) GP_TRY(gp_list_open(&p->list, value[GP_OPT_BATCH]));
    const gp_prover prover = {&run->setup, run->device, run->options.insecure_seed,
                              count_witnesses(p)};
    const gp_batch batch = {p,
                            next_task,
                            deliver,
                            value[GP_OPT_SPLIT],
                            value[GP_OPT_RESUME] ? &p->sealing : NULL,
                            run->file_count != 2 ? gp_defer_termination() : NULL};
    const gp_status status = gp_batch_run(&batch, &prover);
    if (status != GP_OK) p->list.fault = NULL;
    GP_TRY(gp_list_close(&p->list));
    GP_TRY(status);
    run->errors_printed = p->worst != GP_OK;
    return p->worst;
}

static gp_status check_usage(const gp_run *run) {
    const gp_options *options = &run->options;
    GP_TRY(gp_options_exclude(options, GP_OPT_OUTPUT, GP_OPT_OUT_DIR));
    GP_TRY(gp_options_exclude(options, GP_OPT_RESUME, GP_OPT_OUTPUT));
    GP_TRY(gp_options_exclude(options, GP_OPT_RESUME, GP_OPT_PUBLIC));
    if ((run->file_count > 1) == (options->value[GP_OPT_BATCH] != NULL))
        return GP_FAIL(GP_USAGE, "after the setup, give either witnesses or --batch LIST");
    if (run->file_count != 2 && (options->value[GP_OPT_OUTPUT] || options->value[GP_OPT_PUBLIC]))
        return GP_FAIL(GP_USAGE, "-o and --public go with one witness; use --out-dir for several");
    return GP_OK;
}

static gp_status claim_files(const gp_run *run) {
    const gp_options *options = &run->options;
    if (options->value[GP_OPT_BATCH])
        GP_TRY(gp_claim_output("-", "the batch's results", GP_WRITES_PLAIN));
    char proof[PATH_MAX];
    for (size_t i = 1; i < run->file_count; i++)
        GP_TRY(claim_proof(proof, options, run->files[i], true));
    return gp_claim_output(options->value[GP_OPT_PUBLIC], "the public inputs", GP_WRITES_PLAIN);
}

/* Of this shard's files on the command line. */
static size_t witness_bytes(const proving *p) {
    size_t bytes = 0;
    struct stat file;
    for (size_t i = 1 + p->shard; i < p->run->file_count; i += p->shards)
        if (stat(p->run->files[i], &file) == 0) bytes += (size_t)file.st_size;
    return bytes;
}

static gp_status run_prove(gp_run *run) {
    const gp_options *options = &run->options;
    const gp_input *input;
    const char *secret = options->value[GP_OPT_RESUME];
    proving p = {run, .shards = 1};
    GP_TRY(gp_options_part(&p.shard, &p.shards, options, GP_OPT_SHARD));
    GP_TRY(check_usage(run));
    gp_stage("read setup");
    GP_TRY(gp_run_open(run, &input, run->files[0]));
    GP_TRY(claim_files(run));
    if (secret) GP_TRY(gp_secret_open(&p.sealing, secret, options->value[GP_OPT_OUT_DIR]));
    run->options.device.overlaps = run->file_count != 2;
    GP_TRY(gp_device_open(&run->device, &options->device));
    gp_estimate_input(run->device, input->content.size + witness_bytes(&p));
    GP_TRY(gp_setup_open(&run->setup, input));
    /* The first witness of a list tells nothing of the sizes of the others. */
    if (run->setup.circuit->scheme->shaped && options->value[GP_OPT_BATCH])
        gp_device_want_gpu(run->device);
    GP_TRY(gp_document_check_path(options->value[GP_OPT_OUTPUT], run->setup.circuit->scheme->name));
    if (options->insecure_seed && !run->setup.circuit->scheme->transparent)
        gp_log(GP_WARNING, "with --insecure-seed a proof does not hide its witness");

    return prove_all(&p);
}

const gp_command GP_PROVE_COMMAND = {
    "prove",
    "SETUP (WITNESS... | --batch LIST) [-o PROOF | --out-dir DIR] [--public FILE]",
    "Prove witnesses. Each proof is verified before it is written.",
    1,
    SIZE_MAX,
    GP_TAKES(OUTPUT) | GP_TAKES(OUT_DIR) | GP_TAKES(PUBLIC) | GP_TAKES(BATCH) | GP_TAKES(SHARD) |
        GP_TAKES(RESUME) | GP_TAKES(SPLIT) | GP_TAKES(SEED),
    run_prove,
};
