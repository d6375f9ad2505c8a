name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    name: Lint and test on Linux
    runs-on: ubuntu-latest
    container: rust:1-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: rustup component add clippy rustfmt
      - run: .ci/run

  libraries:
    name: Libraries for ${{ matrix.platform }}
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu, because a library needs the glibc that it was built with.
        include:
          - { platform: linux-x86_64, runner: ubuntu-22.04 }
          - { platform: linux-aarch64, runner: ubuntu-22.04-arm }
          - { platform: windows-x86_64, runner: windows-latest }
          - { platform: windows-aarch64, runner: windows-11-arm }
          - { platform: macos-x86_64, runner: macos-15-intel }
          - { platform: macos-aarch64, runner: macos-latest }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup default stable
      - run: cargo xtask build
      # On Linux this test exports too, and only the job above has a template.
      - name: Run a guard from the package
        if: runner.os != 'Linux'
        run: cargo xtask test package
      - uses: actions/upload-artifact@v4
        with:
          name: bin-${{ matrix.platform }}
          path: addons/wary/bin/
          if-no-files-found: error

  package:
    name: Package for every platform
    needs: [test, libraries]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          pattern: bin-*
          path: addons/wary/bin/
          merge-multiple: true
      - run: rustup default stable
      - run: cargo xtask package
        env:
          WARY_SKIP_BUILD: "1"
      - uses: actions/upload-artifact@v4
        with:
          name: wary
          path: dist/*.zip
          if-no-files-found: error
