name: Tag

# Once the tests have passed on main, a version that has no tag yet gets one, and is released.
on:
  workflow_run:
    workflows: [Test]
    branches: [main]
    types: [completed]

permissions:
  contents: read

jobs:
  tag:
    # A pull request from a fork may call its branch main too.
    if: github.event.workflow_run.conclusion == 'success' && github.event.workflow_run.event == 'push'
    concurrency: tag
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    permissions:
      actions: write
      contents: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          ref: ${{ github.event.workflow_run.head_sha }}
      - run: python3 packaging/publish.py tag "$COMMIT"
        env:
          COMMIT: ${{ github.event.workflow_run.head_sha }}
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
