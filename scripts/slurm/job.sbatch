#!/usr/bin/env bash
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=2
#SBATCH --mem=6G
#SBATCH --time=2:00:00
#SBATCH --requeue
#
# One job of a run that scripts/slurm/submit has started.
#
#   job.sbatch SHARDS STORE COMMAND...   a task of the array: one shard
#   job.sbatch draw STORE COMMAND...     the last job: the result, from the store
set -euo pipefail

shards=$1
flags=(--store "$2" --threads "${SLURM_CPUS_PER_TASK:-1}")
shift 2
if [[ $shards != draw ]]; then
	flags+=(--shard "$SLURM_ARRAY_TASK_ID/$shards")
fi
exec "$@" "${flags[@]}"
