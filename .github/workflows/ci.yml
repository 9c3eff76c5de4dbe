name: Tests and downloads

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
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, ubuntu-latest]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install Qt's libraries
        if: runner.os == 'Linux'
        run: sudo bash -c 'source .ci/common && need'
      - run: python run.py test

  download:
    if: github.ref_type == 'tag'
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python run.py bundle
      - name: Try the download's command line
        run: python bundle/try_out.py dist/* commands
      - uses: actions/upload-artifact@v5
        with:
          name: download-${{ runner.os }}
          path: dist/*
          compression-level: 0
          if-no-files-found: error

  download-linux:
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    # A Linux download needs at least the glibc of the system that built it, so it is built in an old one.
    container: ubuntu:22.04
    timeout-minutes: 45
    defaults:
      run:
        shell: bash -leo pipefail {0} # A login shell finds micromamba's Python.
    steps:
      - name: Install the tools that the image lacks
        run: apt-get -qq update && apt-get -qq install -y --no-install-recommends binutils ca-certificates git
        env:
          DEBIAN_FRONTEND: noninteractive
      - uses: actions/checkout@v5
      # setup-python would take the runner's own Python, which needs a newer glibc.
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: build
          create-args: python=3.12 pip
      - run: python run.py bundle
      - name: Try the download's command line
        run: python bundle/try_out.py dist/* commands
      - uses: actions/upload-artifact@v5
        with:
          name: download-Linux
          path: dist/*
          compression-level: 0
          if-no-files-found: error

  release:
    needs: [test, download, download-linux]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          path: dist
          merge-multiple: true
      - name: Attach the downloads to a draft release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --notes "See docs/changelog.md."
