name: build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: ubuntu-24.04, target: linux}
          - {os: macos-14, target: mac}
          - {os: windows-2022, target: windows}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod

      # With CI set, a test that lacks a part fails. These runners lack the public
      # recordings, and two of them Xvfb and network namespaces, so there it may skip.
      - name: Test on Linux
        if: matrix.target == 'linux'
        run: |
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0 # for bubblewrap
          CI='' make test cross-vet
      - name: Test on macOS
        if: matrix.target == 'mac'
        run: |
          brew install fish
          CI='' AGENTZERO_TEST_BASH=/bin/bash go test -race -timeout 30m -parallel 4 ./...
      - name: Test on Windows
        if: matrix.target == 'windows'
        run: |
          go vet ./...
          CI='' go test ./agent/react/... ./agent/secret/... ./bridge/screen/... ./bridge/shell/... ./bridge/child/...
          go test ./bridge/stage -run 'PowerShell|CommandPrompt'

      - name: Package
        run: .make/package.sh ${{ matrix.target }}
      - uses: actions/upload-artifact@v4
        with:
          name: agentzero-${{ matrix.target }}
          path: |
            dist/*.tar.gz
            dist/*.deb
            dist/*.zip
