# Runs the README's test command on the three systems that devstate is built for.
name: Test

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
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go test ./...
        env:
          # Apple's bash 3.2, under both of its names.
          DEVSTATE_TEST_SHELLS: ${{ runner.os == 'macOS' && '/bin/bash /bin/sh' || '' }}
