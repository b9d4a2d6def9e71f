# Save as .github/workflows/flaky-risk.yml, with neuroflake's source in tools/neuroflake.
name: Flaky test risk
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  scan:
    runs-on: ubuntu-latest
    permissions:
      actions: read # The upload needs it in a private repository.
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - id: neuroflake
        uses: ./tools/neuroflake
      - if: always() && steps.neuroflake.outputs.html
        uses: actions/upload-artifact@v4
        with:
          name: flaky-risk
          path: ${{ steps.neuroflake.outputs.html }}
      # Code scanning closes the alerts that a report lacks, so it gets only whole scans.
      - if: ${{ !cancelled() && github.event_name == 'push' && steps.neuroflake.outputs.sarif }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.neuroflake.outputs.sarif }}
