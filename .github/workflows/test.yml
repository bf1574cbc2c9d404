name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-24.04
    # The rigs are Debian's, and those for Monado and the full disk make namespaces and mounts.
    container:
      image: python:3.11-bookworm
      options: --privileged --init
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  windows:
    runs-on: windows-2022
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13"]
    env:
      CI: "false" # so that a test whose rig needs Linux skips
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Check a scenario and simulate it, as a user would
        shell: bash
        run: |
          python run.py check cabin-fire
          python run.py simulate cabin-fire --out results/simulated
      # The runner has no OpenGL 3.3, pseudo-terminal or Bluetooth.
      - name: Lint, and test what needs no graphics or device
        run: >-
          python run.py test tests/files tests/input tests/net tests/sim
          tests/training/records tests/training/test_recording.py tests/study/analysis
