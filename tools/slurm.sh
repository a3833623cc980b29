#!/usr/bin/env bash
# Tests examples/prove.sbatch on a Slurm of one node, with a task that is killed and requeued.
# The daemons run in a temporary folder, and in namespaces of their own: their network is only a
# loopback, and they end with this script. Needs root.
# Usage: tools/slurm.sh [PROGRAM]
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
source "$root/tools/lib/packages.sh"
PATH=$PATH:/usr/sbin
export GPUPROVE
GPUPROVE=$(realpath "${1:-$root/build/gpuprove}")

witnesses=12 tasks=3 patience=${PATIENCE:-120}

fail() {
    say "slurm: $*"
    tail -n 20 ./*.log >&2
    exit 1
}

# Usage: await WHAT COMMAND...
await() {
    local deadline=$((SECONDS + patience))
    until "${@:2}" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || fail "waited in vain for $1"
        sleep 0.2
    done
}

# The C library resolves no name for Slurm unless there is an address besides 127.0.0.1.
start_slurm() {
    hostname localhost
    ip link set lo up
    ip address add 127.0.0.2/8 dev lo
    mkdir state spool
    mungekey --create --keyfile=munge.key
    munged --foreground --force --key-file="$PWD/munge.key" --socket="$PWD/munge.socket" \
        --pid-file="$PWD/munge.pid" --seed-file="$PWD/munge.seed" 2>munge.log &
    await munge munge --socket="$PWD/munge.socket" --no-input
    export SLURM_CONF=$PWD/slurm.conf
    cat >"$SLURM_CONF" <<EOF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$PWD/munge.socket,cred_expire=5
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$tasks
PartitionName=all Nodes=ALL Default=YES
EOF
    slurmctld -D 2>slurmctld.log &
    await "the controller" sinfo
    slurmd -D 2>slurmd.log &
    await "the node" is_idle
}

is_idle() {
    [[ $(sinfo --noheader --format=%T) == idle && -z $(squeue --noheader) ]]
}

has_results() {
    (($(wc -l <"$1") == $2))
}

# The third witness of tasks 1 and 2 is a pipe at first, where they wait to be stopped.
write_witnesses() {
    mkdir "my witnesses"
    for ((i = 0; i < witnesses; i++)); do
        cp "$root/testdata/tiny/witness.wtns" "my witnesses/$i.wtns"
        echo "my witnesses/$i.wtns"
    done >list
    "$GPUPROVE" setup "$root/testdata/tiny/circuit.zkey" -o c.setup --devices cpu --quiet
    for i in 7 8; do
        mv "my witnesses/$i.wtns" "$i.wtns"
        mkfifo "my witnesses/$i.wtns"
    done
}

has_failed() {
    [[ $(squeue --noheader --states=all --jobs="$1" --format=%T) =~ FAILED|CANCELLED ]]
}

# Task 1 dies of SIGKILL and is then requeued. Task 2 is requeued while it runs, by SIGTERM.
run_array() {
    job=$(sbatch --parsable --array=0-$((tasks - 1)) --cpus-per-task=1 \
        "$root/examples/prove.sbatch" c.setup list proofs secret --devices cpu)
    await "task 1's first proofs" has_results "gpuprove-$job-1.jsonl" 2
    await "task 2's first proofs" has_results "gpuprove-$job-2.jsonl" 2
    sha256sum proofs/{1,2,4,5}.proof >early
    scancel --batch --signal=KILL "${job}_1"
    await "task 1's end" has_failed "${job}_1"
    mv 7.wtns 8.wtns "my witnesses"
    scontrol requeue "${job}_1" "${job}_2"
    await "the array's end" is_idle
}

check_results() {
    local results=("gpuprove-$job"-*.jsonl) written
    [[ $(squeue --noheader --states=all --array --format=%T | sort -u) == COMPLETED ]] ||
        fail "a task did not complete"
    grep -q "stopped by SIGTERM" "gpuprove-$job-2.log" || fail "task 2 did not stop cleanly"
    [[ $(ls -A proofs) == $(seq -f %g.proof 0 $((witnesses - 1)) | sort) ]] ||
        fail "the folder holds other files than the proofs"
    written=$(grep -hv skipped "${results[@]}" | grep -o '"proofs/.*"' | sort)
    [[ $written == $(printf '"%s"\n' proofs/* | sort) ]] || fail "a proof was not written once"
    [[ $(cat "${results[@]}" | grep -c skipped) == 4 ]] || fail "the tasks did not resume"
    sha256sum --check --quiet early || fail "a proof was replaced"
    for proof in proofs/*; do
        "$GPUPROVE" verify c.vk "$proof" >/dev/null || fail "$proof is invalid"
    done
}

if [[ -z ${SLURM_TEST_INSIDE:-} ]]; then
    require slurmctld slurmd slurm-client:sbatch munge iproute2:ip
    folder=$(mktemp -d)
    trap 'rm -rf "$folder"' EXIT
    SLURM_TEST_INSIDE=1 unshare --net --uts --pid --mount-proc --kill-child --wd="$folder" \
        "$root/tools/slurm.sh" "$GPUPROVE"
    exit
fi
start_slurm
write_witnesses
run_array
check_results
scontrol shutdown
say "slurm: $witnesses proofs, each written once and valid, after a kill and a requeue ($SECONDS s)"
