# Add to .gitlab-ci.yml, with neuroflake's source in tools/neuroflake.
flaky-risk:
  image: golang:1.26
  variables:
    GIT_DEPTH: 0
    GIT_SUBMODULE_STRATEGY: normal
  script:
    - go build -C tools/neuroflake -o /usr/local/bin/ ./cmd/neuroflake
    # GitLab compares this report with the target branch's, so both must be whole scans.
    - neuroflake scan -o gitlab=code-quality.json -o flaky-risk.html
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  artifacts:
    when: always
    paths: [flaky-risk.html]
    reports:
      codequality: code-quality.json
