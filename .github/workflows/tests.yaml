name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    # With no `memgraph` on PATH, the tests build our image on this version and run against it.
    name: Memgraph ${{ matrix.memgraph }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        memgraph: ["3.6.2", "3.13.1"]
    env:
      HYGM_TEST_MEMGRAPH: ${{ matrix.memgraph }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
          cache: pip
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/hygm
            ~/.cache/huggingface
          key: models-${{ hashFiles('sidecar/hygm_sidecar/stand_in/**', 'procedures/hygm_procedures/core/settings.py') }}
      - name: Build our image, so that the real-server tests cannot be skipped
        run: docker build --build-arg "MEMGRAPH_VERSION=$HYGM_TEST_MEMGRAPH" --file docker/memgraph.Dockerfile .
      - run: make test
