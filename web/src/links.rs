//! The paths that lead to a job or a source.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, PercentEncode, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

fn escape(text: &str) -> PercentEncode<'_> {
    utf8_percent_encode(text, ESCAPED)
}

/// A job in the API.
pub(crate) fn job(id: &str) -> String {
    format!("/api/jobs/{}", escape(id))
}

/// A job's board in the page, ready to play and with its answer hidden.
pub(crate) fn play(id: &str) -> String {
    format!("/#/play/{}", escape(id))
}

/// Redirects to [`play`] for the latest board of a source.
pub(crate) fn source(name: &str) -> String {
    format!("/sources/{}", escape(name))
}
