-- A revision is one state of the code in one environment. Only results of one
-- revision are compared with each other.
CREATE TABLE revisions (
	id          INTEGER PRIMARY KEY,
	commit_id   TEXT NOT NULL,
	-- A hash of the uncommitted changes. Without a commit, it names the run.
	edits       TEXT NOT NULL,
	environment TEXT NOT NULL,
	time        INTEGER NOT NULL, -- Unix seconds
	first_seen  INTEGER NOT NULL, -- Unix nanoseconds; orders revisions of one second
	UNIQUE (commit_id, edits, environment)
) STRICT;

CREATE TABLE tests (
	id        INTEGER PRIMARY KEY,
	name      TEXT NOT NULL,
	test_case TEXT NOT NULL,
	variant   TEXT NOT NULL,
	module    TEXT NOT NULL,
	file      TEXT NOT NULL,
	UNIQUE (name, test_case, variant, module)
) STRICT;

CREATE TABLE signatures (
	id   INTEGER PRIMARY KEY,
	text TEXT NOT NULL UNIQUE
) STRICT;

CREATE TABLE reports (
	id       INTEGER PRIMARY KEY,
	-- Equal for two ingestions of one report, in any database.
	identity BLOB NOT NULL UNIQUE,
	-- Equal while a report's file is neither changed nor written again.
	stamp    BLOB NOT NULL,
	revision INTEGER NOT NULL REFERENCES revisions,
	branch   TEXT NOT NULL,
	run      TEXT NOT NULL,
	source   TEXT NOT NULL, -- the dialect, or "rerun"
	recorded INTEGER NOT NULL, -- Unix nanoseconds
	-- Three unsigned varints an attempt: tests.id; signatures.id * 4 + outcome
	-- (passed, failed, errored, skipped); microseconds. Every question reads
	-- all attempts, and a row for each is many times larger and slower.
	attempts BLOB NOT NULL
) STRICT;
CREATE INDEX reports_by_stamp ON reports (stamp);

CREATE TABLE verdicts (
	report     INTEGER NOT NULL REFERENCES reports,
	test       INTEGER NOT NULL REFERENCES tests,
	verdict    TEXT NOT NULL,
	causes     TEXT NOT NULL, -- one a line
	signatures TEXT NOT NULL, -- one a line
	PRIMARY KEY (report, test)
) STRICT;
