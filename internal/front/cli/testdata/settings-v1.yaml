schema: 1
exclude:
  - "**/PricesTest.java"
scan:
  fail_on: [async-wait, skipped]
  no-history: yes
  top: 1
quarantine:
  check:
    format: json
