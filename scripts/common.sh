#!/usr/bin/env bash
# The start of each check. It sets $project, $gridmatch and a scratch folder $work, which goes when the check ends.
# GRIDMATCH names the binary (default: the release build).
# shellcheck disable=SC2034
set -euo pipefail

project=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
gridmatch=$(realpath -m "${GRIDMATCH:-$project/target/release/gridmatch}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
