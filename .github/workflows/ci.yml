# The checks that need no reference corpus, on each system. `.ci/run` has the rest.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: ["20.19", "24"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci
      - run: npm run lint
      - run: npm run typecheck
      # The unit tests make links, run bits and file names that Windows does not have.
      - if: runner.os != 'Windows'
        run: npm test
      - name: Prepare the tutorial's clients
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq && sudo apt-get install -y -qq bubblewrap
          sudo sysctl -e -w kernel.apparmor_restrict_unprivileged_userns=0
          node bin/plugport.js clients install claude-code codex
      - run: npm run test:package
      - run: node bin/plugport.js pack examples/notes
      - uses: actions/upload-artifact@v6
        with:
          name: sums-${{ matrix.os }}-${{ matrix.node }}
          path: plugport-release/SHA256SUMS

  same-bytes:
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/download-artifact@v7
      - name: Compare the releases that each system packed
        run: diff --from-file sums-*/SHA256SUMS
