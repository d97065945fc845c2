name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    # The system that the suite is developed on. bubblewrap needs the privileges, and orphans need an init.
    container:
      image: python:3.11-bookworm
      options: --privileged --init --shm-size 2g
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false, fetch-depth: 0 }
      - uses: mamba-org/setup-micromamba@d7c9bd84e824b79d2af72a2d4196c7f4300d3476
        with: { init-shell: none }
      - run: git config --system --add safe.directory '*'
      - run: scripts/test --thorough

  portable:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025]
        python: ["3.11", "3.13"] # the oldest, and the bundles'
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false }
      - uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install uv==0.14.0
      - run: uv pip install --system --constraints constraints.txt --editable . --group dev
      - run: python -m pytest tests/portable

  window:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false }
      - run: >-
          sudo apt-get update && sudo apt-get install --yes --no-install-recommends
          libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-image0 libxcb-render-util0 libxcb-shape0
          libxkbcommon-x11-0 libxkbfile1 libegl1 libnss3 libasound2t64
          bubblewrap xvfb xdotool xclip openbox dunst dbus imagemagick wmctrl libglib2.0-bin
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: python3 -m venv .venv && .venv/bin/pip install --constraint constraints.txt --editable '.[desktop]' jsonschema
      - run: .venv/bin/python scripts/check_window.py
