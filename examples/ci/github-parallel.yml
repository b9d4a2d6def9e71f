# A test suite over 30 jobs with one history, and neuroflake's source in tools/neuroflake.
name: Tests
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 31 # Triage reads the last 30 commits.
          submodules: true
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - id: neuroflake
        uses: ./tools/neuroflake
        with:
          run: npx jest --shard=${{ matrix.shard }}/${{ strategy.job-total }}
          history: ${{ secrets.NEUROFLAKE_HISTORY }}
          token: ${{ secrets.NEUROFLAKE_TOKEN }}
      - if: ${{ !cancelled() && steps.neuroflake.outputs.junit }}
        uses: actions/upload-artifact@v4
        with:
          name: results-${{ matrix.shard }}
          path: ${{ steps.neuroflake.outputs.junit }}
  # The one check to require. A skipped job counts as passed, so this one always runs.
  all-passed:
    needs: test
    if: always()
    runs-on: ubuntu-latest
    steps:
      - env:
          RESULT: ${{ needs.test.result }}
        run: test "$RESULT" = success
