#!/usr/bin/env bash
# Proves one witness under 1,000 names in one batch, verifies every proof with a separate run, and
# fails if memory grew from the 200th proof to the last: by 4 MiB on the host, or at all on a GPU,
# which nothing else should be using.
# Usage: tools/soak.sh PROGRAM SETUP WITNESS [OPTION...]
set -euo pipefail
program=$1 setup=$2 witness=$(realpath "$3")
proofs=${PROOFS:-1000}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# The host's KiB, then the GPUs' MiB.
memory() {
    awk '/^VmRSS/ {printf "%d ", $2}' "/proc/$prover/status"
    { nvidia-smi --query-gpu=memory.used --format=csv,noheader,nounits 2>/dev/null || true; } |
        awk '{sum += $1} END {print sum + 0}'
}

# Usage: prove FIRST LAST
prove() {
    local i result
    seq -f "$folder/%g" "$1" "$2" >&"$paths" &
    for ((i = $1; i <= $2; i++)); do
        read -r result <&"$results"
        [[ $result == *'"status":0,'* ]] || { echo "$result" >&2 && exit 1; }
    done
}

python3 -c 'import os, sys
for i in range(int(sys.argv[3])):
    os.symlink(sys.argv[1], f"{sys.argv[2]}/{i + 1}")' "$witness" "$folder" "$proofs"
mkfifo "$folder/paths" "$folder/results"
"$program" prove "$setup" --batch - --resume "$folder/secret" "${@:4}" \
    <"$folder/paths" >"$folder/results" &
prover=$!
exec {paths}>"$folder/paths" {results}<"$folder/results"

prove 1 $((proofs / 5))
read -r host_before gpu_before < <(memory)
prove $((proofs / 5 + 1)) "$proofs"
read -r host_after gpu_after < <(memory)
exec {paths}>&-
wait "$prover"
echo "$proofs proofs in $SECONDS s; host $host_before to $host_after KiB; GPU $gpu_before to $gpu_after MiB"

valid=$(seq -f "$folder/%g.proof" "$proofs" |
    xargs -d '\n' -n 1 -P "$(nproc)" "$program" verify "$setup" 2>/dev/null | grep -cx valid || true)
echo "$valid are valid, after $SECONDS s"
((valid == proofs && host_after - host_before < 4096 && gpu_after <= gpu_before))
