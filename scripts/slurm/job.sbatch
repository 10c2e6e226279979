#!/usr/bin/env bash
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --time=2:00:00
#SBATCH --requeue
#
# One job of a run that scripts/slurm/submit has started. That script asks for
# the cores and the memory.
#
#   job.sbatch SHARDS STORE COMMAND...   a task of the array: one shard
#   job.sbatch draw STORE COMMAND...     the last job: the result, from the store
set -euo pipefail

shards=$1
flags=(--store "$2" --threads "${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}")
shift 2
if [[ $shards != draw ]]; then
	flags+=(--shard "$SLURM_ARRAY_TASK_ID/$shards")
fi
exec "$@" "${flags[@]}"
