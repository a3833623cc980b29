#!/usr/bin/env bash
# Proves a list of witnesses as a Slurm array, a shard to each task. A task that is requeued, or a
# job that is submitted again, goes on where the last one stopped.
#
# Usage: sbatch --array=0-7 --gpus=1 prove.sbatch SETUP LIST OUT_DIR SECRET [OPTION...]
#
# All nodes must see those files. Keep SECRET, which is made if need be, as private as the
# witnesses. Each task adds its results to its log, as lines of JSON.
#
#SBATCH --job-name=gpuprove
#SBATCH --cpus-per-task=8
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=gpuprove-%A-%a.jsonl
#SBATCH --error=gpuprove-%A-%a.log
set -euo pipefail

if (($# < 4)); then
    echo "usage: sbatch --array=0-LAST prove.sbatch SETUP LIST OUT_DIR SECRET [OPTION...]" >&2
    exit 2
fi

# An array with gaps, or one that does not start at 0, is refused rather than left short.
shards=${SLURM_ARRAY_TASK_COUNT:?submit this with --array=0-LAST}
if ((SLURM_ARRAY_TASK_MAX + 1 != shards)); then
    echo "submit this with --array=0-LAST" >&2
    exit 2
fi

# With exec, Slurm's SIGTERM reaches the prover itself.
exec "${GPUPROVE:-gpuprove}" prove "$1" --batch "$2" --out-dir "$3" --resume "$4" \
    --shard "$SLURM_ARRAY_TASK_ID/$shards" --threads "$SLURM_CPUS_PER_TASK" "${@:5}"
