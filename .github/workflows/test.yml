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
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
          cache-dependency-path: "**/go.sum"
      - name: Install micromamba, with which the script installs OpenBLAS, the linters and Python
        uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: .ci/run
      - name: Keep the executed notebooks
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: notebooks
          path: out/
