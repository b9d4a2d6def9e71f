- id: neuroflake
  name: neuroflake
  description: Show the tests that a commit puts at risk of flakiness.
  entry: neuroflake scan --changed HEAD
  language: golang
  types: [java]
  # A change to one file can affect the tests in another, so the scan reads the whole tree.
  pass_filenames: false
  verbose: true
