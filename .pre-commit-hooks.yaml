- id: neuroflake
  name: neuroflake
  description: Show the tests that a commit puts at risk of flakiness.
  entry: neuroflake scan --pre-commit
  language: golang
  types_or: [java, kotlin, python, go, javascript, jsx, ts, tsx]
  # A change to one file can affect the tests in another, so each call reads the whole tree.
  require_serial: true
  verbose: true
