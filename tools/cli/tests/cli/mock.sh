#!/bin/sh
# Stands in for the program that it is named after. A toolchain's state is in $SYSROOT, and the
# variables RUSTUP, MICROMAMBA and BUILD make a step `fail`, `hang` or `interrupt` its caller.
set -eu
PATH=/usr/bin:/bin

behave() {
    case $1 in
        fail) exit 1 ;;
        hang) exec sleep 600 ;;
        interrupt) kill -KILL "$PPID"; exit 1 ;;
    esac
}

add_source() {
    mkdir -p "$1/lib/rustlib/src/rust/library"
    echo "$2" >"$1/lib/rustlib/src/rust/library/Cargo.lock"
}

case "$(basename "$0") $*" in
    "rustc --print=sysroot") echo "$SYSROOT" ;;
    "rustc --version") echo "rustc $RELEASE (mock)" ;;
    "rustc - "*)
        cat >/dev/null
        grep -qx "$RELEASE" "$SYSROOT/lib/rustlib/thumbv4t-none-eabi/lib/libcore.rlib" ;;
    "rustup which rustc") echo "$SYSROOT/bin/rustc" ;;
    "rustup component add rust-src") behave "${RUSTUP:-}"; add_source "$SYSROOT" rustup ;;
    "rustup component remove rust-src") rm -r "$SYSROOT/lib/rustlib/src" ;;
    "micromamba create "*" rust-src==${RELEASE:-} --prefix "*)
        behave "${MICROMAMBA:-}"
        for prefix; do :; done
        add_source "$prefix" "conda $RELEASE" ;;
    "cargo build "*)
        echo "$RELEASE" >libcore.rlib
        behave "${BUILD:-}"
        printf '{"reason":"compiler-artifact","target":{"name":"core"},"filenames":["%s"]}\n' \
            "$PWD/libcore.rlib" ;;
    "mgba-qt "* | "emulator "*) echo "$(basename "$0") played $*" ;;
    *) echo "unexpected: $0 $*" >&2; exit 2 ;;
esac
