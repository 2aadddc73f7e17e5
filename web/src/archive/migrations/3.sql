-- Rows and indexes shrink: a job names its batch and its status by number, and the counts are kept by the program, which
-- can count many jobs in one step. The messages are copied as they are.
DROP TRIGGER batch_gains_job;
DROP TRIGGER job_accepted;
DROP TRIGGER job_changed;
DROP TRIGGER job_expired;
DROP INDEX batches_by_age;
ALTER TABLE jobs RENAME TO old_jobs;
ALTER TABLE batches RENAME TO old_batches;

CREATE TABLE batches (
    key       INTEGER PRIMARY KEY,  -- 0 stands for no batch, and has no row
    name      TEXT NOT NULL UNIQUE,
    received  INTEGER NOT NULL UNIQUE,
    updated   INTEGER NOT NULL,
    size      INTEGER NOT NULL DEFAULT 0,  -- the most jobs that its senders have said it holds
    lost      INTEGER NOT NULL DEFAULT 0,  -- outcomes that expired here, or on the broker before they were archived
    run_began INTEGER NOT NULL,            -- when it last went from finished to unfinished
    run_done  INTEGER NOT NULL DEFAULT 0,  -- the outcomes since then
    jobs      INTEGER NOT NULL DEFAULT 0,
    pending   INTEGER NOT NULL DEFAULT 0,
    optimal   INTEGER NOT NULL DEFAULT 0,
    bounded   INTEGER NOT NULL DEFAULT 0,
    invalid   INTEGER NOT NULL DEFAULT 0,
    failed    INTEGER NOT NULL DEFAULT 0,
    cancelled INTEGER NOT NULL DEFAULT 0
) STRICT;

INSERT INTO batches (name, received, updated, size, run_began, run_done)
SELECT name, received, updated, coalesce(size, 0), run_began, run_done FROM old_batches ORDER BY received;

CREATE TABLE jobs (
    received INTEGER PRIMARY KEY,
    batch    INTEGER NOT NULL,
    id       TEXT NOT NULL,
    status   INTEGER NOT NULL,  -- 0 pending, 1 optimal, 2 bounded, 3 invalid, 4 failed, 5 cancelled
    asked    INTEGER NOT NULL,  -- when its sender asked for this board, in milliseconds. 0 if that is unknown.
    sent     INTEGER,           -- when RabbitMQ confirmed the job
    finished INTEGER,
    -- Copies of fields of the message, to sort and search by.
    name     TEXT,
    place    INTEGER,           -- `index`
    length   INTEGER,
    seconds  REAL,
    -- A message is JSON text, or a packed solution (packed.rs). Its id and its batch are those of the row.
    message  ANY NOT NULL,      -- the job while it is pending, then its best outcome
    best     ANY                -- while a job is tried again, the solution that it already has
) STRICT;

-- Version 2 let an id stand for one board in the whole archive, and renamed any other board to ID~HASH. An id now
-- belongs to its batch, so those get their ids back. Where a batch then has an id twice, the latest board is the job, and
-- the other row leaves the batch.
CREATE TABLE moves (job INTEGER PRIMARY KEY, new_id TEXT NOT NULL, stays INTEGER NOT NULL);
WITH renamed AS (
    SELECT received, batch, substr(id, 1, length(id) - 9) AS id FROM old_jobs
    WHERE batch IS NOT NULL AND substr(id, -9) = '~' || substr(board, 1, 8)
), namesakes AS (
    SELECT received, batch, id FROM renamed
    UNION SELECT old_jobs.received, batch, id FROM renamed CROSS JOIN old_jobs USING (id, batch)
), dated AS (
    SELECT received, namesakes.batch, namesakes.id, status, length,
           max(received) OVER (PARTITION BY namesakes.batch, namesakes.id, board) AS board_received
    FROM namesakes CROSS JOIN old_jobs USING (received)
)
INSERT OR IGNORE INTO moves
SELECT received, id, row_number() OVER (
    PARTITION BY batch, id ORDER BY board_received DESC, status = 'optimal' DESC, length NULLS LAST, received DESC) = 1
FROM dated;

INSERT INTO jobs
SELECT old.received,
       iif(stays = 0, 0, coalesce((SELECT key FROM batches WHERE batches.name = old.batch), 0)),
       CASE stays WHEN 1 THEN new_id WHEN 0 THEN new_id || '~' || old.received ELSE id END,
       CASE status WHEN 'pending' THEN 0 WHEN 'optimal' THEN 1 WHEN 'bounded' THEN 2 WHEN 'invalid' THEN 3
                   WHEN 'cancelled' THEN 5 ELSE 4 END,
       0, iif(job IS NULL, sent, NULL), finished, name, place, length, seconds, message, best
FROM old_jobs AS old LEFT JOIN moves ON job = old.received ORDER BY old.received;
DROP TABLE moves;
DROP TABLE old_jobs;
DROP TABLE old_batches;

CREATE UNIQUE INDEX jobs_by_id ON jobs (id, batch);
CREATE INDEX jobs_by_status ON jobs (status);
CREATE INDEX jobs_by_batch ON jobs (batch, status);

UPDATE batches SET (jobs, pending, optimal, bounded, invalid, failed, cancelled) = (
    SELECT count(*), total(status = 0), total(status = 1), total(status = 2), total(status = 3), total(status = 4),
           total(status = 5)
    FROM jobs WHERE batch = key);

-- A source's board is at stage 0 until it has an outcome, at 1 while it has only failed, and then at 2. Each step up
-- gives it a new `answer`, and so a notice.
ALTER TABLE captures ADD COLUMN stage INTEGER NOT NULL DEFAULT 0;
ALTER TABLE captures ADD COLUMN retries INTEGER NOT NULL DEFAULT 0;
UPDATE captures SET stage = 2 WHERE answer IS NOT NULL;
UPDATE captures SET stage = 1
WHERE job IN (SELECT job FROM (SELECT job, max(captured) FROM captures GROUP BY source))
  AND (SELECT status FROM jobs WHERE received = job) = 4;
CREATE INDEX failed_captures ON captures (retries) WHERE stage = 1;

-- Every puzzle that a watched source has shown. It outlives the jobs, so that an old picture in a folder stays old.
CREATE TABLE seen (source TEXT, fingerprint TEXT, PRIMARY KEY (source, fingerprint)) STRICT, WITHOUT ROWID;
INSERT OR IGNORE INTO seen SELECT source, fingerprint FROM captures WHERE fingerprint IS NOT NULL;

-- `identity` tells this archive's feeds from every other's. `probe` is written to learn whether the disk has room again.
ALTER TABLE state ADD COLUMN identity TEXT;
ALTER TABLE state ADD COLUMN probe BLOB;
UPDATE state SET identity = hex(randomblob(16));
