# Proves flaky tests each night, before they fail anyone's build. neuroflake's source is in tools/neuroflake.
name: Hunt for flaky tests
on:
  schedule:
    - cron: 17 2 * * *
  workflow_dispatch:
permissions:
  contents: read
jobs:
  hunt:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 21
          cache: maven
      - id: neuroflake
        uses: ./tools/neuroflake
        with:
          hunt: 45m
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
          # Each night tries other orders.
          options: --seed ${{ github.run_number }}
          # A proof in the history is the evidence that `quarantine add` asks for.
          history: ${{ secrets.NEUROFLAKE_HISTORY }}
          token: ${{ secrets.NEUROFLAKE_TOKEN }}
      - if: ${{ !cancelled() && steps.neuroflake.outputs.html }}
        uses: actions/upload-artifact@v4
        with:
          name: hunt-${{ matrix.shard }}
          path: |
            ${{ steps.neuroflake.outputs.html }}
            ${{ steps.neuroflake.outputs.json }}
