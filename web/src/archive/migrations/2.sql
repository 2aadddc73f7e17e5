-- A job is now known by its id and its batch together, so one file can be sent as several batches. SQLite cannot drop
-- the old constraint, so the table is copied.
ALTER TABLE jobs RENAME TO old_jobs;

CREATE TABLE jobs (
    received   INTEGER PRIMARY KEY,
    id         TEXT NOT NULL,
    batch      TEXT,
    status     TEXT NOT NULL,  -- 'pending', or the outcome's status
    board      TEXT,           -- a hash of the board, if it is known
    sent       INTEGER,        -- when RabbitMQ confirmed the job
    finished   INTEGER,
    -- Copies of fields of the message, to sort and search by.
    name       TEXT,
    place      INTEGER,        -- `index`
    batch_size INTEGER,
    length     INTEGER,
    seconds    REAL,
    message    TEXT NOT NULL,  -- JSON: the job while it is pending, then its best outcome
    best       TEXT            -- JSON: while a job is tried again, the solution that it already has
) STRICT;

-- The counts of each batch, which the triggers keep true.
CREATE TABLE batches (
    name      TEXT PRIMARY KEY,
    received  INTEGER NOT NULL,  -- that of its first job
    updated   INTEGER NOT NULL,
    size      INTEGER,           -- the largest `batch_size` of its jobs
    run_began INTEGER NOT NULL,  -- when it last went from finished to unfinished
    run_done  INTEGER NOT NULL DEFAULT 0,  -- the outcomes since then
    jobs      INTEGER NOT NULL DEFAULT 0,
    pending   INTEGER NOT NULL DEFAULT 0,
    optimal   INTEGER NOT NULL DEFAULT 0,
    bounded   INTEGER NOT NULL DEFAULT 0,
    invalid   INTEGER NOT NULL DEFAULT 0,
    failed    INTEGER NOT NULL DEFAULT 0,
    cancelled INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;
CREATE INDEX batches_by_age ON batches (received);

CREATE TRIGGER batch_gains_job AFTER INSERT ON jobs WHEN new.batch IS NOT NULL
BEGIN
    INSERT OR IGNORE INTO batches (name, received, updated, run_began)
    VALUES (new.batch, new.received, new.received, new.received);
    UPDATE batches SET
        updated = max(updated, new.received, coalesce(new.finished, 0)),
        size = nullif(max(coalesce(size, 0), coalesce(new.batch_size, 0)), 0),
        run_began = iif(pending = 0 AND jobs >= coalesce(size, 0), new.received, run_began),
        run_done = iif(pending = 0 AND jobs >= coalesce(size, 0), 0, run_done) + (new.status != 'pending'),
        jobs = jobs + 1,
        pending = pending + (new.status = 'pending'),
        optimal = optimal + (new.status = 'optimal'),
        bounded = bounded + (new.status = 'bounded'),
        invalid = invalid + (new.status = 'invalid'),
        failed = failed + (new.status = 'failed'),
        cancelled = cancelled + (new.status = 'cancelled')
    WHERE name = new.batch;
END;

-- Version 1 let the outcome of a later batch replace that of the batch which a row is filed under.
INSERT INTO jobs (received, id, batch, status, board, sent, finished, name, place, length, seconds, message)
SELECT received, id, batch, status, board, sent, finished,
       message ->> '$.board.name', CAST(message ->> '$.index' AS INTEGER), message ->> '$.length',
       message ->> '$.stats.seconds',
       iif(batch IS message ->> '$.batch', message, json_patch(message, json_object('batch', batch)))
FROM old_jobs;
DROP TABLE old_jobs;

CREATE UNIQUE INDEX jobs_by_id ON jobs (id, batch);
CREATE INDEX jobs_by_status ON jobs (status);
CREATE INDEX jobs_by_batch ON jobs (batch) WHERE batch IS NOT NULL;
CREATE INDEX jobs_by_batch_and_status ON jobs (batch, status) WHERE batch IS NOT NULL;

-- Where to go on reading each broker's results, as JSON. A bare offset could not tell one stream from its successor, so
-- the streams are read once more, which is harmless: each job keeps its best outcome.
DROP TABLE streams;
CREATE TABLE streams (broker TEXT PRIMARY KEY, cursor TEXT NOT NULL) STRICT;

-- The jobs that came from watched sources.
CREATE TABLE captures (
    job         INTEGER PRIMARY KEY,  -- its `received`
    source      TEXT NOT NULL,
    captured    INTEGER NOT NULL,
    fingerprint TEXT,                 -- of the puzzle, if this server captured it
    answer      INTEGER UNIQUE        -- counts the captures in the order in which they were first solved
) STRICT;
CREATE INDEX captures_by_source ON captures (source, captured);

-- How far each webhook has been told. Its address is a secret, so only a hash of it is kept.
CREATE TABLE webhooks (hash TEXT PRIMARY KEY, added INTEGER NOT NULL, last_answer INTEGER NOT NULL) STRICT;

ALTER TABLE state ADD COLUMN answers INTEGER NOT NULL DEFAULT 0;

CREATE TRIGGER job_accepted AFTER INSERT ON jobs WHEN new.status = 'pending'
BEGIN UPDATE state SET pending = pending + 1; END;

CREATE TRIGGER job_changed AFTER UPDATE OF status ON jobs WHEN old.status != new.status
BEGIN
    UPDATE state SET pending = pending + (new.status = 'pending') - (old.status = 'pending');
    UPDATE batches SET
        updated = max(updated, coalesce(new.finished, CAST(unixepoch('subsec') * 1e6 AS INTEGER))),
        run_began = iif(pending = 0 AND new.status = 'pending', CAST(unixepoch('subsec') * 1e6 AS INTEGER), run_began),
        run_done = iif(pending = 0 AND new.status = 'pending', 0, run_done) + (old.status = 'pending'),
        pending = pending + (new.status = 'pending') - (old.status = 'pending'),
        optimal = optimal + (new.status = 'optimal') - (old.status = 'optimal'),
        bounded = bounded + (new.status = 'bounded') - (old.status = 'bounded'),
        invalid = invalid + (new.status = 'invalid') - (old.status = 'invalid'),
        failed = failed + (new.status = 'failed') - (old.status = 'failed'),
        cancelled = cancelled + (new.status = 'cancelled') - (old.status = 'cancelled')
    WHERE name = new.batch;
END;

-- Only finished jobs expire. A batch that has lost some will never reach its size again.
CREATE TRIGGER job_expired AFTER DELETE ON jobs
BEGIN
    UPDATE batches SET
        size = NULL,
        jobs = jobs - 1,
        optimal = optimal - (old.status = 'optimal'),
        bounded = bounded - (old.status = 'bounded'),
        invalid = invalid - (old.status = 'invalid'),
        failed = failed - (old.status = 'failed'),
        cancelled = cancelled - (old.status = 'cancelled')
    WHERE name = old.batch;
    DELETE FROM batches WHERE name = old.batch AND jobs = 0;
    DELETE FROM captures WHERE job = old.received;
END;
