//! What every front end calls: bytes and options to jobs, and readings and hints as JSON.
