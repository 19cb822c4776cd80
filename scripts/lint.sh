#!/usr/bin/env bash
# Runs every linter. `make lint` puts the pinned ones on PATH.
set -euo pipefail
cd "$(dirname "$0")/.."

step() {
  echo "lint: $*" >&2
  "$@"
}

# validate keeps the engine's working files out of the checkout.
validate() {
  local TF_DATA_DIR=$scratch/$1
  export TF_DATA_DIR
  terraform -chdir="$1" init -backend=false -input=false >/dev/null
  terraform -chdir="$1" validate -no-color
  rm -f "$1/.terraform.lock.hcl"
}

scratch=$(mktemp -d)
trap 'wait; rm -rf "$scratch"' EXIT
shopt -s nullglob

# Cached findings name files by absolute path, so a cache that two checkouts share reports the other one's.
export GOLANGCI_LINT_CACHE=$PWD/.tools/golangci-cache

# The other linters each keep one core busy at most, so these run beside them.
(step go vet ./... && step golangci-lint run --allow-serial-runners ./...) &
go_linters=$!
step terraform fmt -check -diff -recursive .
scripts/install-provider.sh .tools/providers >/dev/null # one example needs it
for dir in . modules/* examples/*; do
  [ -d "$dir" ] || continue
  step validate "$dir"
  TF_DATA_DIR=$scratch/$dir step tflint --chdir "$dir" --config "$PWD/.tflint.hcl"
done
# Its provider may not be installed, so make test validates it, on the preview if need be.
step tflint --chdir azurerm5 --config "$PWD/.tflint.hcl"
step actionlint
if command -v shellcheck >/dev/null; then step shellcheck scripts/*.sh internal/*/*/*.sh internal/testkit/testenv/bin/* test/*/*.sh .ci/run; fi
wait "$go_linters"
