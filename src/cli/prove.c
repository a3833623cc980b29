#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "cli/command.h"
#include "cli/console.h"
#include "scheme/batch.h"

typedef struct {
    gp_run *run;
    size_t next_file;

    FILE *list; /* of --batch */
    char *line;
    size_t line_capacity, lines_left;
    const char *list_fault;

    gp_status worst; /* of the witnesses' results */
} proving;

/* A witness that is not there fails alone, when it is opened. */
static gp_status claim_proof(char path[PATH_MAX], const gp_options *options, const char *witness) {
    if (strcmp(witness, "-") != 0 && access(witness, F_OK) != 0) return GP_OK;
    char real[PATH_MAX], purpose[PATH_MAX + 16];
    snprintf(purpose, sizeof purpose, "the proof of %s",
             gp_output_target(real, witness) ? real : witness);
    if (options->value[GP_OPT_OUTPUT])
        snprintf(path, PATH_MAX, "%s", options->value[GP_OPT_OUTPUT]);
    else
        GP_TRY(gp_path_derive(path, witness, options->value[GP_OPT_OUT_DIR], ".proof"));
    return gp_claim_output(path, purpose, GP_WRITES_DOCUMENT);
}

/* Results quote the path in JSON, which must be UTF-8. */
static bool is_utf8(char *text, size_t length) {
    char copy[PATH_MAX], *out = copy;
    size_t room = sizeof copy;
    iconv_t converter = iconv_open("UTF-8", "UTF-8");
    const bool converted = iconv(converter, &text, &length, &out, &room) == 0;
    iconv_close(converter);
    return converted;
}

/* The list's next path, without the marks that editors leave; NULL at its end. */
static const char *read_path(proving *p) {
    for (ssize_t length;
         p->lines_left-- && (length = getline(&p->line, &p->line_capacity, p->list)) >= 0;) {
        const size_t end = strcspn(p->line, "\r\n");
        if (end + strspn(p->line + end, "\r\n") != (size_t)length || end >= PATH_MAX ||
            !is_utf8(p->line, end)) {
            p->list_fault = "is not UTF-8 text with one path a line, ended by LF or CRLF";
            return NULL;
        }
        p->line[end] = 0;
        char *path = p->line + (strncmp(p->line, GP_BYTE_ORDER_MARK, 3) == 0 ? 3 : 0);
        if (path[strspn(path, " \t")]) return path;
    }
    if (ferror(p->list)) p->list_fault = strerror(errno);
    return NULL;
}

static bool next_task(void *context, gp_task *task) {
    proving *p = context;
    const gp_run *run = p->run;
    const char *path = p->list                          ? read_path(p)
                       : p->next_file < run->file_count ? run->files[p->next_file++]
                                                        : NULL;
    if (!path) return false;
    snprintf(task->witness_path, PATH_MAX, "%s", path);
    if (p->list) task->status = gp_claim_input(path);
    if (task->status == GP_OK) task->status = claim_proof(task->proof_path, &run->options, path);
    return true;
}

static gp_status write_proof(gp_run *run, const gp_document *proof, const char *path) {
    GP_TRY(gp_output_open(&run->outputs[0], path));
    GP_TRY(gp_document_write(&run->outputs[0], proof));
    if (!run->options.value[GP_OPT_PUBLIC]) return GP_OK;
    GP_TRY(gp_output_open(&run->outputs[1], run->options.value[GP_OPT_PUBLIC]));
    return gp_json_write(run->outputs[1].stream, proof->publics);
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
    gp_console_result(line);
    cJSON_free(line);
    return gp_outputs_close(&(gp_output){"-", stdout}, 1, GP_OK);
}

/* A bad witness fails alone. Only a fault that would strike the next one too is returned. */
static gp_status deliver(void *context, const gp_task *task) {
    proving *p = context;
    gp_status status = task->status;
    if (status == GP_OK) {
        gp_stage("write proof");
        status = write_proof(p->run, &task->proof, task->proof_path);
        status = gp_outputs_close(p->run->outputs, 2, status);
    }
    gp_stage(NULL);
    if (status == GP_OK)
        gp_log(p->list ? GP_DETAIL : GP_INFO, "wrote %s", task->proof_path);
    else if (status != GP_DEVICE)
        gp_console_error();
    if (p->list) GP_TRY(print_result(task->witness_path, task->proof_path, status));
    if (status > p->worst) p->worst = status;
    return status == GP_DEVICE ? status : GP_OK;
}

/* Those still to come in a regular file; SIZE_MAX for a stream. */
static size_t count_lines(FILE *list) {
    struct stat info;
    const off_t start = ftello(list);
    if (fstat(fileno(list), &info) != 0 || !S_ISREG(info.st_mode) || start < 0) return SIZE_MAX;
    size_t lines = 0;
    for (int c, last = '\n'; (c = getc(list)) != EOF; last = c)
        lines += last == '\n';
    fseeko(list, start, SEEK_SET);
    return lines;
}

static gp_status prove_all(gp_run *run, const char *list_path) {
    const bool piped = list_path && strcmp(list_path, "-") == 0;
    proving p = {run, 1, piped ? stdin : list_path ? fopen(list_path, "re") : NULL};
    if (list_path && !p.list) return GP_FAIL(GP_BAD_FILE, "%s: %s", list_path, strerror(errno));
    if (p.list) p.lines_left = count_lines(p.list);
    gp_prover prover = {&run->setup, run->device, run->options.insecure_seed,
                        p.list ? p.lines_left : run->file_count - 1};
    const gp_status status = gp_batch_run(
        &(gp_batch){&p, next_task, deliver, run->options.value[GP_OPT_SPLIT]}, &prover);
    free(p.line);
    if (p.list && !piped) fclose(p.list);
    GP_TRY(status);
    if (p.list_fault)
        return GP_FAIL(GP_BAD_FILE, "%s: %s", piped ? "standard input" : list_path, p.list_fault);
    run->errors_printed = p.worst != GP_OK;
    return p.worst;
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
    if (options->value[GP_OPT_BATCH])
        GP_TRY(gp_claim_output("-", "the batch's results", GP_WRITES_PLAIN));
    char proof[PATH_MAX];
    for (size_t i = 1; i < run->file_count; i++)
        GP_TRY(claim_proof(proof, options, run->files[i]));
    return gp_claim_output(options->value[GP_OPT_PUBLIC], "the public inputs", GP_WRITES_PLAIN);
}

static gp_status run_prove(gp_run *run) {
    const gp_options *options = &run->options;
    const gp_input *input;
    GP_TRY(check_usage(run));
    gp_stage("read setup");
    GP_TRY(gp_run_open(run, &input, run->files[0]));
    GP_TRY(claim_files(run));
    run->options.device.overlaps = run->file_count != 2;
    GP_TRY(gp_device_open(&run->device, &options->device));
    GP_TRY(gp_setup_open(&run->setup, input));
    if (options->insecure_seed && !run->setup.circuit->scheme->transparent)
        gp_log(GP_WARNING, "with --insecure-seed a proof does not hide its witness");

    return prove_all(run, options->value[GP_OPT_BATCH]);
}

const gp_command GP_PROVE_COMMAND = {
    "prove",
    "SETUP (WITNESS... | --batch LIST) [-o PROOF | --out-dir DIR] [--public FILE]",
    "Prove witnesses. Each proof is verified before it is written.",
    1,
    SIZE_MAX,
    GP_TAKES(OUTPUT) | GP_TAKES(OUT_DIR) | GP_TAKES(PUBLIC) | GP_TAKES(BATCH) | GP_TAKES(SPLIT) |
        GP_TAKES(SEED),
    run_prove,
};
