-- The tables of ../../sqlite/schema.sql, which describes them. Texts of any length are indexed by hash.

-- +goose Up
CREATE TABLE nf_revisions (
	id bigint PRIMARY KEY, commit_id text NOT NULL, edits text NOT NULL, environment text NOT NULL, time bigint NOT NULL, first_seen bigint NOT NULL
);
CREATE INDEX nf_revisions_by_commit ON nf_revisions USING hash (commit_id);

CREATE TABLE nf_batches (
	id bigint PRIMARY KEY, revision bigint NOT NULL REFERENCES nf_revisions, branch text NOT NULL, run text NOT NULL, run_url text NOT NULL,
	source text NOT NULL, recorded bigint NOT NULL, job text NOT NULL, job_tests text NOT NULL
);
CREATE INDEX nf_batches_by_revision ON nf_batches (revision);
CREATE INDEX nf_batches_by_job ON nf_batches USING hash (job) WHERE job <> '';

CREATE TABLE nf_reports (
	id bigint PRIMARY KEY, batch bigint NOT NULL, identity bytea NOT NULL UNIQUE, stamp bytea NOT NULL, recorded bigint NOT NULL
);
CREATE INDEX nf_reports_by_batch ON nf_reports (batch);
CREATE INDEX nf_reports_by_stamp ON nf_reports (stamp);

CREATE TABLE nf_tests (id bigint PRIMARY KEY, block bigint NOT NULL, bucket bigint NOT NULL, packed bytea NOT NULL);
CREATE INDEX nf_tests_by_block ON nf_tests (block);
CREATE INDEX nf_tests_by_bucket ON nf_tests (bucket);

CREATE TABLE nf_texts (id bytea PRIMARY KEY, content text NOT NULL);

CREATE TABLE nf_results (block bigint, batch bigint, packed bytea NOT NULL, PRIMARY KEY (block, batch));
CREATE INDEX nf_results_by_batch ON nf_results (batch);

CREATE TABLE nf_outlines (block bigint, batch bigint, packed bytea NOT NULL, PRIMARY KEY (block, batch));

CREATE TABLE nf_verdicts (
	test bigint, batch bigint NOT NULL, report bigint, verdict text NOT NULL, causes text NOT NULL, signatures text NOT NULL, reproduce text NOT NULL,
	PRIMARY KEY (test, report)
);
CREATE INDEX nf_verdicts_by_batch ON nf_verdicts (batch);

CREATE TABLE nf_days (
	day text NOT NULL, branch text NOT NULL, environment text NOT NULL, pruned_at bigint NOT NULL,
	passes bigint NOT NULL, failures bigint NOT NULL, flakes bigint NOT NULL, lost_seconds double precision NOT NULL
);
