name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        # The goldens have to hold on both.
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    # Debian has Chromium as a plain package on both; Ubuntu has it only as a snap.
    container: python:3.13-trixie
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - run: make test
      - if: github.base_ref
        uses: actions/checkout@v4
        with:
          ref: ${{ github.base_ref }}
          path: out/base
          sparse-checkout: goldens
      - name: Show what changed since the base branch
        if: hashFiles('out/base/goldens/**')
        run: |
          for film in $(ls out/base/goldens); do
            .venv/bin/codescan-render check --script "$film" --against "out/base/goldens/$film" \
              --out "out/diff/since-base/$film" || test $? = 1
          done
      - name: Summarise the checks
        if: ${{ !cancelled() && hashFiles('out/diff/**') }}
        run: find out/diff -name summary.md -exec cat {} + >> "$GITHUB_STEP_SUMMARY"
      - name: Keep the reports
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report-${{ matrix.runner }}
          path: out/diff/
          if-no-files-found: ignore
