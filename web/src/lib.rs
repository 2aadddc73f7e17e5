//! The HTTP API, the archive of results, and the page.
