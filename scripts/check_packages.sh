#!/usr/bin/env bash
# Checks the committed tree as users get it, outside the checkout.
#
#   scripts/check_packages.sh [install] [wheel] [lowest] [clang] [arm]      (all by default)
#
# install  The sdist and a git URL each run the demo in a new venv.
# wheel    Builds a wheel, passes it through auditwheel, and runs the demo and the tests from it
#          with no compiler on the path.
# lowest   Runs the tests with the lowest version of each dependency.
# clang    Builds with Clang, and runs the kernel tests.
# arm      Cross-compiles for 64-bit Arm, and runs the kernel tests under emulation. Needs
#          micromamba, and Debian's gcc-aarch64-linux-gnu and qemu-user.
set -euo pipefail

repository=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
version=$(< "$repository/.python-version")
python=$(cd "$repository" && "python$version" -c 'import sys; print(sys.executable)')
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1

git clone --quiet "$repository" clone
"$python" -m venv tools
tools/bin/pip install --upgrade auditwheel build Cython patchelf setuptools uv
tools/bin/python -m build --sdist --outdir dist clone > build.log 2>&1 || { cat build.log; exit 1; }
sdist=$(echo "$work"/dist/*.tar.gz)

run_demo() {
    venv/bin/gensim-semreg demo > demo.txt
    [[ $(< demo.txt) == *opposites* ]]
}

run_tests() {
    venv/bin/pytest -q -n auto -p no:cacheprovider clone/tests
}

check_install() {
    for package in "$sdist" "git+file://$work/clone"; do
        "$python" -m venv --clear venv
        venv/bin/pip install "$package"
        run_demo
        echo "ok: ${package##*/}"
    done
}

check_wheel() {
    mkdir no-compiler
    ln -s "$(command -v bash)" "$(command -v cat)" "$(command -v head)" "$(command -v tail)" \
        "$(command -v paste)" "$(command -v sort)" no-compiler  # the manual's examples use these
    "$python" -m venv --clear venv
    venv/bin/pip wheel --no-deps --no-cache-dir --wheel-dir built "$sdist"
    PATH=$work/tools/bin:$PATH auditwheel repair --wheel-dir repaired built/*.whl 2> audit.log
    (
        PATH=$work/no-compiler
        venv/bin/pip install --only-binary :all: "$(echo repaired/*.whl)[test]"
        run_demo
        run_tests
    )
    echo "ok:" repaired/*.whl
}

check_lowest() {
    "$python" -m venv --clear venv
    tools/bin/uv pip compile --quiet --python venv/bin/python --resolution lowest-direct \
        --only-binary :all: --extra plot --no-deps --output-file lowest.txt clone/pyproject.toml
    venv/bin/pip install --constraint lowest.txt "${sdist}[test]"
    run_tests
    echo "ok:" $(grep -v '#' lowest.txt)
}

check_clang() {
    "$python" -m venv --clear venv
    CC=clang LDSHARED="clang -shared" venv/bin/pip install --no-cache-dir "$sdist"
    venv/bin/pip install pytest hypothesis
    grep -qa "clang version" venv/lib/*/site-packages/gensim_semreg/_native/kernels_baseline*
    venv/bin/pytest -q clone/tests/_native
    echo "ok: Clang"
}

check_arm() {
    local source=$work/arm-source
    micromamba create --yes --quiet --prefix "$work/arm" --platform linux-aarch64 \
        --channel conda-forge "python=$version"
    git clone --quiet clone "$source"
    tools/bin/python -c 'import sys, tomllib
print(*tomllib.load(sys.stdin.buffer)["project"]["dependencies"], sep="\n")' \
        < clone/pyproject.toml > requirements.txt
    tools/bin/pip install --target "arm/lib/python$version/site-packages" --only-binary :all: \
        --platform manylinux2014_aarch64 --platform manylinux_2_28_aarch64 \
        --requirement requirements.txt pytest hypothesis
    (
        cd "$source"
        CC=aarch64-linux-gnu-gcc LDSHARED="aarch64-linux-gnu-gcc -shared" \
            CFLAGS="-I$work/arm/include/python$version" SETUPTOOLS_EXT_SUFFIX=.so \
            _PYTHON_HOST_PLATFORM=linux-aarch64 \
            "$work/tools/bin/python" setup.py --quiet build_ext --inplace
        qemu-aarch64 -L /usr/aarch64-linux-gnu "$work/arm/bin/python" \
            -m pytest -q tests/_native
    )
    echo "ok: Arm under qemu-user"
}

(($#)) || set -- install wheel lowest clang arm
for check; do
    "check_$check"
done
