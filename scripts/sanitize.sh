#!/usr/bin/env bash
# Runs the tests on extensions built with AddressSanitizer, UBSan and Cython's bounds checks.
# Needs Linux, GCC, and an active venv with the test extra, Cython and setuptools.
# Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
git ls-files -z | xargs -0 cp --parents -t "$copy"
cd "$copy"

sanitizers="-fsanitize=address,undefined -fno-sanitize-recover=all"
CC="gcc $sanitizers" LDFLAGS="$sanitizers" GENSIM_SEMREG_BOUNDS_CHECKS=1 \
    python setup.py --quiet build_ext --inplace >build.log 2>&1 || { cat build.log; exit 1; }

# Python itself is not instrumented: it leaks by design, and its own allocator would hide overruns.
LD_PRELOAD="$(gcc -print-file-name=libasan.so) $(gcc -print-file-name=libstdc++.so)" \
    ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc PYTHONPATH="$copy" \
    python -m pytest -q --capture=sys "$@"
