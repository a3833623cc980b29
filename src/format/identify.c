#include "format/identify.h"

#include "format/body.h"
#include "format/container.h"
#include "format/crs.h"
#include "format/witness.h"
#include "gpuprove/util.h"

typedef struct {
    const char *prefix;
    gp_file_kind kind;
    const char *description;
    const char *container_kind; /* NULL for any */
} signature;

static const signature SIGNATURES[] = {
    {"r1cs", GP_FILE_R1CS, "an .r1cs circuit"},
    {"wtns", GP_FILE_WTNS, "a .wtns witness"},
    {"ptau", GP_FILE_PTAU, "a .ptau ceremony file"},
    {"zkey", GP_FILE_ZKEY, "a snarkjs .zkey"},
    {"gpuprove", GP_FILE_CIRCUIT, "a gpuprove circuit", "circuit"},
    {"gpuprove", GP_FILE_HINTS, "a gpuprove hint file", "hints"},
    {"gpuprove", GP_FILE_WITNESS, "a gpuprove witness", "witness"},
    {"gpuprove", GP_FILE_CONTAINER, "a gpuprove setup", "setup"},
    {"gpuprove", GP_FILE_CONTAINER, "a damaged gpuprove file, or one of an unknown kind"},
    {"{", GP_FILE_JSON, "a key, a proof or other JSON"},
    {"[", GP_FILE_JSON, "a JSON list"},
    {"<", GP_FILE_OTHER, "an HTML or XML page (a failed download?)"},
    {"version https://git-lfs", GP_FILE_OTHER, "a Git LFS pointer (run git lfs pull)"},
    {"pragma circom", GP_FILE_OTHER, "circom source (compile it with circom --r1cs)"},
    {"\xff\xfe", GP_FILE_OTHER, "UTF-16 text (save it as UTF-8)"},
    {"\xfe\xff", GP_FILE_OTHER, "UTF-16 text (save it as UTF-8)"},
    {"\x1f\x8b", GP_FILE_OTHER, "gzip data (only zstd is read)"},
};

static bool has_container_kind(const gp_input *input, const char *kind) {
    const size_t size = strlen(kind) + 1;
    return input->content.size >= GP_CONTAINER_KIND_OFFSET + size &&
           memcmp(input->content.data + GP_CONTAINER_KIND_OFFSET, kind, size) == 0;
}

static const char *const CRS_DESCRIPTIONS[] = {
    [GP_FILE_CRS] = "a bellman .key ceremony file",
    [GP_FILE_COMPACT_CRS] = "a compact CRS",
    [GP_FILE_IGNITION] = "an Ignition transcript",
};

static signature match(const gp_input *input) {
    const gp_file_kind crs = gp_crs_kind(input->content);
    if (crs != GP_FILE_OTHER) return (signature){"", crs, CRS_DESCRIPTIONS[crs]};
    /* It has no signature, and a few raw values such as 0, 1, 0, 0 make one. */
    if (input->content.size > 256 && gp_witness_vec_open(&(gp_witness_vec){0}, input->content))
        return (signature){"", GP_FILE_WITNESS_VEC, "a Boojum WitnessVec"};
    const gp_bytes text = gp_trimmed(input->content);
    for (const signature *s = SIGNATURES; s < SIGNATURES + GP_COUNT(SIGNATURES); s++) {
        const bool is_text = s->kind == GP_FILE_JSON || s->kind == GP_FILE_OTHER;
        if (s->container_kind && !has_container_kind(input, s->container_kind)) continue;
        if (gp_starts_with(is_text ? text : input->content, s->prefix)) return *s;
    }
    return (signature){"", GP_FILE_OTHER, text.size ? "of an unknown kind" : "empty"};
}

gp_file_kind gp_identify(const gp_input *input) {
    return match(input).kind;
}

const char *gp_description(const gp_input *input) {
    const char *body = gp_body_description(input);
    return body ? body : match(input).description;
}

const char *gp_kind_description(gp_file_kind kind) {
    const signature *s = SIGNATURES;
    while (s->kind != kind)
        s++;
    return s->description;
}

gp_status gp_wrong_kind(const gp_input *input, const char *wanted) {
    return GP_BAD_INPUT(input, "is %s, not %s", gp_description(input), wanted);
}
