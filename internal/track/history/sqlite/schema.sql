-- Version 2. Package sqlstore describes the packed rows, and package postgres has the same tables.

-- A revision is one state of the code in one environment. Only results of one
-- revision are compared with each other.
CREATE TABLE nf_revisions (
	id          INTEGER PRIMARY KEY,
	commit_id   TEXT NOT NULL,
	-- A hash of the uncommitted changes. Without a commit, it names the run.
	edits       TEXT NOT NULL,
	environment TEXT NOT NULL,
	time        INTEGER NOT NULL, -- Unix seconds
	first_seen  INTEGER NOT NULL, -- Unix nanoseconds; orders revisions of one second
	UNIQUE (commit_id, edits, environment)
) STRICT;

-- A batch is the reports of one run and dialect that were stored together.
CREATE TABLE nf_batches (
	id        INTEGER PRIMARY KEY,
	revision  INTEGER NOT NULL,
	branch    TEXT NOT NULL,
	run       TEXT NOT NULL,
	run_url   TEXT NOT NULL,
	source    TEXT NOT NULL, -- the dialect, "rerun", "hunt" or "run"
	recorded  INTEGER NOT NULL, -- Unix nanoseconds
	-- A batch of the source "run" has no results, but a job and its number of tests by module, as JSON.
	job       TEXT NOT NULL,
	job_tests TEXT NOT NULL
) STRICT;
CREATE INDEX nf_batches_by_revision ON nf_batches (revision);
CREATE INDEX nf_batches_by_job ON nf_batches (job, recorded) WHERE job <> '';

CREATE TABLE nf_reports (
	id       INTEGER PRIMARY KEY,
	batch    INTEGER NOT NULL,
	-- Equal for two ingestions of one report, in any database.
	identity BLOB NOT NULL UNIQUE,
	-- Equal while a report's file is neither changed nor written again.
	stamp    BLOB NOT NULL,
	recorded INTEGER NOT NULL
) STRICT;
CREATE INDEX nf_reports_by_batch ON nf_reports (batch);
CREATE INDEX nf_reports_by_stamp ON nf_reports (stamp);

CREATE TABLE nf_tests (
	id     INTEGER PRIMARY KEY, -- the number of the last of its tests
	block  INTEGER NOT NULL, -- their numbers divided by 256
	bucket INTEGER NOT NULL, -- the CRC-32 of their ids up to the #
	packed BLOB NOT NULL
) STRICT;
CREATE INDEX nf_tests_by_block ON nf_tests (block);
CREATE INDEX nf_tests_by_bucket ON nf_tests (bucket);

-- Signatures and traces.
CREATE TABLE nf_texts (
	id      BLOB NOT NULL UNIQUE,
	content TEXT NOT NULL
) STRICT;

CREATE TABLE nf_results (
	block  INTEGER NOT NULL,
	batch  INTEGER NOT NULL,
	packed BLOB NOT NULL,
	UNIQUE (block, batch)
) STRICT;
CREATE INDEX nf_results_by_batch ON nf_results (batch);

CREATE TABLE nf_outlines (
	block  INTEGER NOT NULL,
	batch  INTEGER NOT NULL,
	packed BLOB NOT NULL,
	PRIMARY KEY (block, batch)
) STRICT, WITHOUT ROWID;

CREATE TABLE nf_verdicts (
	test       INTEGER NOT NULL,
	batch      INTEGER NOT NULL,
	report     INTEGER NOT NULL,
	verdict    TEXT NOT NULL,
	causes     TEXT NOT NULL, -- one a line
	signatures TEXT NOT NULL, -- one a line
	reproduce  TEXT NOT NULL,
	PRIMARY KEY (test, report)
) STRICT;
CREATE INDEX nf_verdicts_by_batch ON nf_verdicts (batch);

-- What each pruning removed.
CREATE TABLE nf_days (
	day          TEXT NOT NULL, -- as 2027-01-31, in UTC
	branch       TEXT NOT NULL,
	environment  TEXT NOT NULL,
	pruned_at    INTEGER NOT NULL, -- Unix nanoseconds
	passes       INTEGER NOT NULL,
	failures     INTEGER NOT NULL,
	flakes       INTEGER NOT NULL,
	lost_seconds REAL NOT NULL
) STRICT;
