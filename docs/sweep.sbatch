#!/bin/bash
# One sweep, shared out over a Slurm array. The arguments are jitbench's:
#
#   job=$(sbatch --parsable sweep.sbatch run sgemm.yaml)
#   jitbench report sweep-"$job"/*.json --json merged.json      # once the array has finished
#   srun --gpus=1 jitbench run sgemm.yaml --resume --json merged.json
#
# Options to sbatch override those below: --array=0-31 makes 32 shards. Where the cluster has
# several GPU models, ask for one, as in --gpus=h100:1.
#
#SBATCH --job-name=jitbench
#SBATCH --array=0-7
#SBATCH --gpus=1
#SBATCH --cpus-per-task=16
#SBATCH --time=01:00:00
#SBATCH --output=sweep-%A-%a.log
set -euo pipefail

folder=sweep-$SLURM_ARRAY_JOB_ID
mkdir -p "$folder"

# A task that Slurm has requeued goes on from its journal.
resume=()
[ "${1:-}" != run ] || resume=(--resume)

exec jitbench "$@" "${resume[@]}" --shard auto --jobs "$SLURM_CPUS_PER_TASK" \
    --json "$folder/{shard}.json"
