# This workflow has not been run: the project has been built and tested only on Debian 12.
name: Test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    # The cycle counts that the tests assert are those of this system's mGBA.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
        with:
          # The tests build the released version's programs.
          fetch-depth: 0
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  # Neither system has a package of libmgba, so these stop short of the emulator.
  build:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install
      - run: cargo install --locked --path tools/cli
      - run: vblank setup
      - run: vblank build
      - run: cargo host-test --lib -p vblank-assets -p vblank-rom
      - name: Build a new game
        run: vblank new "$RUNNER_TEMP/garden" && cd "$RUNNER_TEMP/garden" && vblank build
