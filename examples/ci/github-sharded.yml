# One scan over four jobs, with neuroflake's source in tools/neuroflake.
name: Flaky test risk, sharded
on: pull_request
permissions:
  contents: read
jobs:
  scan:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - id: neuroflake
        uses: ./tools/neuroflake
        with:
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ steps.neuroflake.outputs.json }}
  merge:
    needs: scan
    # A skipped job counts as passed, so this one runs even when a shard failed, and says which is missing.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
          path: shards
      - uses: ./tools/neuroflake
        with:
          merge: shards
          fail-on: any
