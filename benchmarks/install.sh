#!/usr/bin/env bash
# Installs the last commit outside the checkout, from a built wheel and from a git URL, and runs
# `check` and `run` from each. Dependencies are borrowed from .venv, to spare their download.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
python=$root/.venv/bin/python
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset "${!CLAIMCOURT_@}"
export CLAIMCOURT_NO_WEB=1

git clone --quiet "$root" source
"$python" -m build --wheel --outdir dist source >/dev/null
packages='import sysconfig; print(sysconfig.get_path("purelib"))'

try() {
  local name=$1 requirement=$2
  export CLAIMCOURT_DATA_DIR=$work/$name-data
  "$python" -m venv "$name"
  "$name/bin/pip" install --quiet --no-deps --disable-pip-version-check "$requirement"
  # Python ignores the .pth files inside a borrowed folder, so the checkout stays out of reach.
  "$python" -c "$packages" >"$("$name/bin/python" -c "$packages")/borrowed.pth"
  "$name/bin/python" -c 'import bot, sys; assert bot.__file__.startswith(sys.prefix)'

  "$name/bin/claimcourt" check "Wind turbine noise causes cancer." --format json >"$name.out"
  grep -q '"basis": "fact-check"' "$name.out"
  printf '%s\n' "The mayor of Elmtown signed Bill 12." 1 | "$name/bin/claimcourt" run >"$name.out"
  grep -q "^#1 Unverified" "$name.out"
  grep -q "^#2 .*PolitiFact rated this" "$name.out"
  echo "From a $name: check and run work."
}

try wheel dist/*.whl
try git-url "git+file://$work/source"
