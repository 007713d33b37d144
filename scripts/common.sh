# shellcheck shell=bash
# The set-up that the scripts share. Sourcing it moves to the repository's root.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Left to itself, rustup downloads a missing toolchain with no time limit.
export RUSTUP_AUTO_INSTALL=0
# Debian puts emulators here, which is not on root's path.
PATH=$PATH:/usr/games

say() {
    printf '\n== [%d:%02d] %s\n' $((SECONDS / 60)) $((SECONDS % 60)) "$*" >&2
}

fail() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

has() {
    command -v "$1" >/dev/null
}

# within SECONDS COMMAND...: perl's alarm, as macOS has no `timeout`.
within() {
    perl -e 'alarm shift; exec @ARGV or exit 127' "$@"
}

# install_package NAME: a Debian package.
install_package() {
    has apt-get || fail "install what Debian calls $1, then run this again"
    say "Installing $1 with apt-get"
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    [ "$(id -u)" = 0 ] || apt=(sudo "${apt[@]}")
    if [ -z "${package_lists_are_fresh:-}" ]; then
        # One source that is down fails the update, and need not fail the installation.
        "${apt[@]}" update || true
        package_lists_are_fresh=yes
    fi
    "${apt[@]}" install -y --no-install-recommends "$1" >/dev/null
}

# need_program PROGRAM PACKAGE
need_program() {
    has "$1" || install_package "$2"
}

need_libmgba() {
    echo '#include <mgba/flags.h>' | cc -E - >/dev/null 2>&1 || install_package libmgba-dev
}

# need_component CARGO_COMMAND COMPONENT
need_component() {
    cargo "$1" --version >/dev/null 2>&1 && return
    say "Adding $2 with rustup"
    within 120 rustup component add "$2" || fail "run \`rustup component add $2\`, then run this again"
}

# The pinned compiler if it can be had, with `core` for the GBA.
need_rust() {
    has cargo || fail "install Rust from https://rustup.rs, then run this again"
    need_program cc build-essential
    if ! rustc --version >/dev/null 2>&1; then
        say "Installing the toolchain of rust-toolchain.toml with rustup"
        if ! within 180 rustup toolchain install --no-self-update; then
            RUSTUP_TOOLCHAIN=$(rustup default | cut -d ' ' -f 1)
            export RUSTUP_TOOLCHAIN
            say "Using $RUSTUP_TOOLCHAIN; \`rustup override set $RUSTUP_TOOLCHAIN\` makes cargo do so too"
        fi
    fi
    say "Building the vblank tool and setting up the toolchain"
    cargo vblank setup
    find_target
}

# Sets `target` to the folder that cargo builds in.
find_target() {
    # shellcheck disable=SC2034 # The scripts that source this use it.
    target=$(cargo metadata --no-deps --format-version 1 | sed 's/.*"target_directory":"\([^"]*\)".*/\1/')
}
