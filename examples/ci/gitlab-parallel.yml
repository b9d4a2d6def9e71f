# A test suite over 30 jobs, and a hunt on a schedule. neuroflake's source is in tools/neuroflake.
# The masked variables NEUROFLAKE_HISTORY and NEUROFLAKE_TOKEN give them one history. A fork's pipeline has neither, and needs neither.
build-neuroflake:
  stage: .pre
  image: golang:1.26-bookworm
  variables:
    GIT_SUBMODULE_STRATEGY: normal
  script:
    - go build -C tools/neuroflake -buildvcs=false -o "$CI_PROJECT_DIR/.neuroflake-bin/" ./cmd/neuroflake
  artifacts:
    paths: [.neuroflake-bin]
    expire_in: 1 day

.with-neuroflake:
  needs: [build-neuroflake]
  image: node:22
  variables:
    GIT_DEPTH: 31 # Triage reads the last 30 commits.
  cache:
    key: neuroflake-$CI_JOB_NAME_SLUG
    paths: [.neuroflake]
    when: always
  before_script:
    - export PATH="$CI_PROJECT_DIR/.neuroflake-bin:$PATH"
    - npm ci

tests:
  extends: .with-neuroflake
  parallel: 30
  script:
    - neuroflake run -o neuroflake.xml -- npx jest --shard="$CI_NODE_INDEX/$CI_NODE_TOTAL"
  artifacts:
    when: always
    reports:
      junit: neuroflake.xml

hunt:
  extends: .with-neuroflake
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  script:
    - neuroflake hunt --budget 45m --seed "$CI_PIPELINE_IID" -o hunt.html
  artifacts:
    when: always
    paths: [hunt.html]
