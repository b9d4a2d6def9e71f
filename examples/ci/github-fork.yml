# For a repository that takes pull requests from forks, with neuroflake's source in tools/neuroflake.
# Never use pull_request_target for this: it would run a stranger's tests beside your secrets.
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
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 31 # Triage reads the last 30 commits.
          persist-credentials: false
          submodules: true
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 21
          cache: maven
      # A pull request could excuse its own failures, so a fork's is judged by the quarantine of its base.
      - if: github.event.pull_request.head.repo.fork
        run: git show HEAD^1:.neuroflake-quarantine.yaml >.neuroflake-quarantine.yaml || rm .neuroflake-quarantine.yaml
      # A fork gets empty secrets, and so a history of its own. Annotations and the job summary need no token.
      - uses: ./tools/neuroflake
        with:
          run: mvn -B verify
          history: ${{ secrets.NEUROFLAKE_HISTORY }}
          token: ${{ secrets.NEUROFLAKE_TOKEN }}
