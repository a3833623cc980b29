/* Runs commands on a bundle's files, in this process and in a folder of its own. */
#include <ftw.h>
#include <getopt.h>
#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/command.h"
#include "fuzz.h"
#include "gpuprove/cache.h"

#define MAX_WORDS 32
#define MAX_WORK_BITS 8
#define MEMORY_LIMIT ((size_t)16 << 20)

static gp_container bundle;
static char folder[PATH_MAX];

static void require(bool holds, const char *what) {
    if (holds) return;
    dprintf(STDERR_FILENO, "fuzz: %s: %s\n", what, gp_error());
    abort();
}

static bool has(const char *name) {
    return gp_container_has(&bundle, name);
}

gp_status __real_gp_input_open_within(gp_input *input, const char *path, size_t most);
gp_status __wrap_gp_input_open_within(gp_input *input, const char *path, size_t most);

/* A list may name only files of this folder. Content moves to the heap, where ASan sees its end. */
gp_status __wrap_gp_input_open_within(gp_input *input, const char *path, size_t most) {
    *input = (gp_input){path};
    const char *name = path + (strncmp(path, "./", 2) == 0 ? 2 : 0);
    if (strchr(name, '/') || strcmp(path, "-") == 0) return GP_BAD_INPUT(input, "is elsewhere");
    GP_TRY(__real_gp_input_open_within(input, path, most));
    if (!input->content.size) return GP_OK;
    void *copy = malloc(input->content.size);
    if (!copy) return GP_NO_MEMORY();
    memcpy(copy, input->content.data, input->content.size);
    free(input->expanded.data);
    input->content.data = input->expanded.data = copy;
    return GP_OK;
}

static _Atomic bool work_skipped;

uint64_t __real_gp_grind(gp_device *device, const gp_puzzle *puzzle);
uint64_t __wrap_gp_grind(gp_device *device, const gp_puzzle *puzzle);

/* A circuit may ask for minutes of it. */
uint64_t __wrap_gp_grind(gp_device *device, const gp_puzzle *puzzle) {
    if (puzzle->bits <= MAX_WORK_BITS) return __real_gp_grind(device, puzzle);
    work_skipped = true;
    return 0;
}

/* The options point into `line` and `words`. */
static gp_status parse(gp_options *options, char *line, char *words[MAX_WORDS]) {
    int count = 0;
    words[count++] = "gpuprove";
    for (char *word; count < MAX_WORDS - 1 && (word = strsep(&line, " "));)
        words[count++] = word;
    words[count] = NULL;
    optind = 0;
    return gp_options_parse(options, count, words);
}

/* Whatever the options say, it runs on the CPU and in little memory. */
static gp_status run_with(const gp_command *command, const gp_options *options) {
    static gp_run r;
    r = (gp_run){*options, options->words, options->word_count};
    r.options.device =
        (gp_device_options){.count = 1, .choices = {GP_DEVICE_CPU}, .memory_limit = MEMORY_LIMIT};
    gp_set_error("%s", "");
    const gp_status status = gp_outputs_close(r.outputs, GP_COUNT(r.outputs), command->run(&r));
    require(status == GP_OK || r.errors_printed || *gp_error(), "a failure has no message");
    require(status != GP_DEVICE || !strstr(gp_error(), "internal error"), command->name);
    gp_run_free(&r);
    return status;
}

static gp_status run(const gp_command *command, const char *arguments) {
    char line[256], *words[MAX_WORDS];
    gp_options options;
    snprintf(line, sizeof line, "%s", arguments);
    require(parse(&options, line, words) == GP_OK, arguments);
    return run_with(command, &options);
}

/* For a command that only reads, and so has no reason to run out of memory. */
static gp_status run_reader(const gp_command *command, const char *arguments) {
    const gp_status status = run(command, arguments);
    require(status != GP_DEVICE, command->name);
    return status;
}

/* One file of any kind. */
static void fuzz_read(void) {
    static const char *const exports[] = {"json file", "native file", "bincode file",
                                          "calldata file"};
    if (run_reader(&GP_DUMP_COMMAND, "file") != GP_OK) return;
    for (size_t i = 0; i < GP_COUNT(exports); i++)
        if (run_reader(&GP_EXPORT_COMMAND, exports[i]) == GP_BAD_FILE) break;
}

/* These commands write nothing but the file of -o, which must lie in this folder. */
static void run_named(gp_options options) {
    static const gp_command *const commands[] = {&GP_NTT_COMMAND, &GP_MSM_COMMAND,
                                                 &GP_COMMIT_COMMAND, &GP_DUMP_COMMAND};
    const char *output = options.value[GP_OPT_OUTPUT];
    if (!options.word_count || (output && strchr(output, '/'))) return;
    const char *name = *options.words++;
    const size_t files = --options.word_count;
    for (size_t i = 0; i < GP_COUNT(commands); i++) {
        const gp_command *c = commands[i];
        if (strcmp(name, c->name) == 0 && files >= c->fewest_files && files <= c->most_files &&
            gp_options_allow(&options, c->options, name) == GP_OK)
            run_with(c, &options);
    }
}

/* The file takes the place of the cache's only entry. */
static void read_cached_kernel(void) {
    glob_t entry;
    size_t size;
    gp_cache_store("key", 3, "", 0);
    require(glob("gpuprove/*", 0, NULL, &entry) == 0 && chmod("kernel", S_IRUSR) == 0 &&
                rename("kernel", entry.gl_pathv[0]) == 0,
            "the cache");
    free(gp_cache_find("key", 3, &size));
    globfree(&entry);
}

/* A command line with the files that it names, or an entry of the kernel cache. */
static void fuzz_command(void) {
    gp_bytes text;
    if (has("kernel")) read_cached_kernel();
    if (gp_container_find(&text, &bundle, "arguments", 1) != GP_OK) return;
    char *line = strndup((const char *)text.data, text.size), *words[MAX_WORDS];
    gp_options options;
    if (parse(&options, line, words) == GP_OK &&
        gp_options_part(&(uint64_t){0}, &(uint64_t){1}, &options, GP_OPT_SHARD) == GP_OK)
        run_named(options);
    free(line);
}

static void fuzz_verify(void) {
    run_reader(&GP_VERIFY_COMMAND, has("public") ? "key proof public" : "key proof");
}

/* From a circuit or a setup to a proof. A setup that was made here must open, and must prove every
 * witness that is right. */
static void fuzz_prove(void) {
    if (has("circuit")) {
        char line[128];
        snprintf(line, sizeof line, "circuit -o setup%s%s%s", has("hints") ? " --hints hints" : "",
                 has("srs") ? " --srs srs" : "", has("fflonk") ? " --scheme fflonk" : "");
        if (run(&GP_SETUP_COMMAND, line) != GP_OK) return;
        require(run_reader(&GP_DUMP_COMMAND, "setup") == GP_OK, "a new setup does not open");
    }
    if (has("export")) run(&GP_EXPORT_COMMAND, "zkey setup -o /dev/null");
    work_skipped = false;
    const gp_status status =
        run(&GP_PROVE_COMMAND, has("list") ? "setup --batch list --out-dir . --resume secret"
                                           : "setup witness -o /dev/null --insecure-seed 1");
    require(status != GP_DEVICE || !has("circuit") || work_skipped ||
                !strstr(gp_error(), "does not verify"),
            "a right witness has no proof");
}

static int remove_file(const char *path, const struct stat *info, int kind, struct FTW *place) {
    (void)info;
    (void)kind;
    return place->level ? remove(path) : 0;
}

/* An empty section is only a flag. */
static void write_files(void) {
    for (const gp_section *s = bundle.sections; s < bundle.sections + bundle.count; s++) {
        require(!strchr(s->name, '/'), "a file lies elsewhere");
        FILE *file = fopen(s->name, "w");
        require(file && fwrite(s->bytes.data, 1, s->bytes.size, file) == s->bytes.size &&
                    fclose(file) == 0,
                s->name);
    }
}

static void remove_folder(void) {
    rmdir(folder);
}

static void start(void) {
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/gpuprove-fuzz-XXXXXX", parent ? parent : "/tmp");
    require(mkdtemp(folder) && freopen("/dev/null", "w", stdout), folder);
    setenv("XDG_CACHE_HOME", folder, 1);
    atexit(remove_folder);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const struct {
        const char *name;
        void (*run)(void);
    } targets[] = {{"read", fuzz_read},
                   {"verify", fuzz_verify},
                   {"prove", fuzz_prove},
                   {"command", fuzz_command}};
    char home[PATH_MAX];
    if (!*folder) start();
    if (!open_bundle(&bundle, (gp_bytes){data, size})) return 0;
    require(getcwd(home, sizeof home) && chdir(folder) == 0, folder);
    write_files();
    for (size_t i = 0; i < GP_COUNT(targets); i++)
        if (strcmp(bundle.scheme, targets[i].name) == 0) targets[i].run();
    require(chdir(home) == 0 && nftw(folder, remove_file, 2, FTW_DEPTH | FTW_PHYS) == 0, folder);
    return 0;
}
