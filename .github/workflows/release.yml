name: Release

# Started on a branch, it builds and tries everything, and publishes nothing.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

concurrency: release-${{ github.ref }}

defaults:
  run:
    shell: bash

jobs:
  wheel:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false, fetch-depth: 0 } # git fetches nothing from a shallow clone
      - uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
        with: { python-version: "3.11" }
      - if: github.ref_type == 'tag'
        run: python packaging/publish.py check "$GITHUB_REF_NAME"
      - run: python -m pip install uv==0.14.0
      - run: python packaging/build.py wheel
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with: { name: files-wheel, path: dist/splashdeck-*, if-no-files-found: error }
      - run: sudo apt-get update && sudo apt-get install --yes bubblewrap
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: python packaging/smoke.py dist/splashdeck-* git

  test:
    needs: wheel
    uses: ./.github/workflows/test.yml

  bundle:
    needs: wheel
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: linux-x86_64 }
          - { os: ubuntu-24.04-arm, target: linux-aarch64 }
          - { os: macos-15, target: macos-arm64 }
          - { os: windows-2025, target: windows-x86_64 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    environment: ${{ github.ref_type == 'tag' && 'release' || 'rehearsal' }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false }
      - uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
        with: { python-version: "3.13" }
      - uses: mamba-org/setup-micromamba@d7c9bd84e824b79d2af72a2d4196c7f4300d3476
        with: { init-shell: none }
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with: { name: files-wheel, path: dist }
      - run: python -m pip install uv==0.14.0
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install --yes bubblewrap squashfs-tools
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          curl --fail --location --output dist/appimage-runtime \
            "https://github.com/AppImage/type2-runtime/releases/download/20251108/runtime-$(uname -m)"
      - if: runner.os == 'Windows'
        run: |
          choco install nsis --yes --no-progress
          printf '%s\n' 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"
      - run: python packaging/build.py bundle
      # The only step with the keys. It downloads nothing.
      - run: python packaging/build.py pack
        env:
          APPLE_CERTIFICATES: ${{ runner.os == 'macOS' && secrets.APPLE_CERTIFICATES || '' }}
          APPLE_CERTIFICATES_PASSWORD: ${{ runner.os == 'macOS' && secrets.APPLE_CERTIFICATES_PASSWORD || '' }}
          APPLE_ID: ${{ runner.os == 'macOS' && secrets.APPLE_ID || '' }}
          APPLE_ID_PASSWORD: ${{ runner.os == 'macOS' && secrets.APPLE_ID_PASSWORD || '' }}
          APPLE_TEAM_ID: ${{ runner.os == 'macOS' && secrets.APPLE_TEAM_ID || '' }}
          WINDOWS_CERTIFICATE: ${{ runner.os == 'Windows' && secrets.WINDOWS_CERTIFICATE || '' }}
          WINDOWS_CERTIFICATE_PASSWORD: ${{ runner.os == 'Windows' && secrets.WINDOWS_CERTIFICATE_PASSWORD || '' }}
      - run: python packaging/smoke.py dist/splashdeck-*-"$TARGET"*
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: files-${{ matrix.target }}
          path: dist/splashdeck-*-${{ matrix.target }}*
          if-no-files-found: error
          compression-level: 0

  publish:
    if: github.ref_type == 'tag'
    needs: [test, bundle]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    environment: release
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false }
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with: { pattern: files-*, merge-multiple: true, path: dist }
      - run: python3 packaging/publish.py upload "$GITHUB_REF_NAME" dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          GPG_PRIVATE_KEY: ${{ secrets.GPG_PRIVATE_KEY }}
          GPG_PASSPHRASE: ${{ secrets.GPG_PASSPHRASE }}
