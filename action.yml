name: neuroflake
description: Annotate the Java tests that a pull request puts at risk of flakiness.
branding:
  icon: activity
  color: blue

inputs:
  paths:
    description: Files and folders to scan, one on each line.
    default: .
  changed:
    description: Report only tests affected since this git ref. "auto" is a pull request's base, and "none" scans everything.
    default: auto
  fail-on:
    description: Conditions that fail the step, such as "any" or "0.2,skipped". By default no finding does.
    default: ""
  baseline:
    description: A file of accepted risks, made by --write-baseline.
    default: ""
  shard:
    description: The part of the tests to score, as i/n.
    default: ""
  merge:
    description: A folder with the JSON of every shard. They are merged and reported in place of a scan.
    default: ""
  working-directory:
    description: The folder to run in.
    default: .

outputs:
  json:
    description: The path of the scan as JSON.
    value: ${{ steps.scan.outputs.json }}
  sarif:
    description: The path of the SARIF report.
    value: ${{ steps.scan.outputs.sarif }}
  html:
    description: The path of the HTML report.
    value: ${{ steps.scan.outputs.html }}

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" identify
    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/neuroflake-bin
        key: neuroflake-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v5
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" build
    - id: scan
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs travel as variables, so that no text of theirs becomes shell code.
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_CHANGED: ${{ inputs.changed }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_MERGE: ${{ inputs.merge }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" scan
