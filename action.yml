name: neuroflake
description: Run tests with retries and a quarantine, hunt for flaky ones, or annotate those that a pull request puts at risk.
branding:
  icon: activity
  color: blue

inputs:
  run:
    description: A test command to run in place of a scan, such as "mvn -B verify". It may have quotes, and no other shell syntax.
    default: ""
  hunt:
    description: A time budget, such as "45m", to hunt for flaky tests in place of a scan.
    default: ""
  options:
    description: Further flags of neuroflake, such as "--allow-flaky".
    default: ""
  history:
    description: The address of the team's history. Without one, run and hunt keep theirs in the job's cache.
    default: ""
  token:
    description: The token of the service at that address.
    default: ""
  paths:
    description: Files and folders to scan or hunt in, one on each line.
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
    description: The part of the tests to scan or hunt in, as i/n.
    default: ""
  merge:
    description: A folder with the JSON of every shard. They are merged and reported in place of a scan.
    default: ""
  working-directory:
    description: The folder to run in.
    default: .

outputs:
  json:
    description: The path of the result as JSON.
    value: ${{ steps.work.outputs.json }}
  sarif:
    description: The path of the SARIF report.
    value: ${{ steps.work.outputs.sarif }}
  html:
    description: The path of the HTML report.
    value: ${{ steps.work.outputs.html }}
  junit:
    description: The path of a run's JUnit XML.
    value: ${{ steps.work.outputs.junit }}
  markdown:
    description: The path of a run's or a hunt's summary, fit for a comment.
    value: ${{ steps.work.outputs.markdown }}

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      env:
        JOB: ${{ github.workflow }} ${{ github.job }} ${{ strategy.job-index }}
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
    # The folder also holds the results that wait for a history that could not be reached.
    - if: inputs.run != '' || inputs.hunt != ''
      uses: actions/cache/restore@v4
      with:
        path: .neuroflake
        key: neuroflake-history-${{ steps.source.outputs.job }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: neuroflake-history-${{ steps.source.outputs.job }}-
    - id: work
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs travel as variables, so that no text of theirs becomes shell code.
      env:
        JOB_PATH: ${{ steps.source.outputs.path }}
        INPUT_RUN: ${{ inputs.run }}
        INPUT_HUNT: ${{ inputs.hunt }}
        INPUT_OPTIONS: ${{ inputs.options }}
        INPUT_HISTORY: ${{ inputs.history }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_CHANGED: ${{ inputs.changed }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_MERGE: ${{ inputs.merge }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" work
    - if: ${{ !cancelled() && (inputs.run != '' || inputs.hunt != '') }}
      uses: actions/cache/save@v4
      with:
        path: .neuroflake
        key: neuroflake-history-${{ steps.source.outputs.job }}-${{ github.run_id }}-${{ github.run_attempt }}
