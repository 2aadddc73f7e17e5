-- Times are microseconds since 1970. `received` only ever grows, so dates, pages and retention are all ranges of the key.
CREATE TABLE jobs (
    received INTEGER PRIMARY KEY,
    id       TEXT NOT NULL UNIQUE,
    batch    TEXT,
    status   TEXT NOT NULL,  -- 'pending', or the outcome's status
    board    TEXT,           -- a hash of the board, if it is known
    sent     INTEGER,        -- when RabbitMQ confirmed the job
    finished INTEGER,
    message  TEXT NOT NULL   -- JSON: the job while it is pending, then its best outcome
) STRICT;

CREATE INDEX jobs_by_status ON jobs (status);
CREATE INDEX jobs_by_batch ON jobs (batch) WHERE batch IS NOT NULL;
CREATE INDEX jobs_by_batch_and_status ON jobs (batch, status) WHERE batch IS NOT NULL;

-- How far each broker's results stream has been archived.
CREATE TABLE streams (broker TEXT PRIMARY KEY, next_offset INTEGER NOT NULL) STRICT;

-- One row, which the triggers keep true.
CREATE TABLE state (pending INTEGER NOT NULL) STRICT;
INSERT INTO state VALUES (0);

CREATE TRIGGER job_accepted AFTER INSERT ON jobs WHEN new.status = 'pending'
BEGIN UPDATE state SET pending = pending + 1; END;

CREATE TRIGGER job_finished AFTER UPDATE OF status ON jobs WHEN old.status = 'pending' AND new.status != 'pending'
BEGIN UPDATE state SET pending = pending - 1; END;
