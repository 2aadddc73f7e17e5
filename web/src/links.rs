//! The paths that lead to a job or a source.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, PercentEncode, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

fn escape(text: &str) -> PercentEncode<'_> {
    utf8_percent_encode(text, ESCAPED)
}

/// A job in the API.
pub(crate) fn job(id: &str, batch: Option<&str>) -> String {
    let batch = batch.map(|batch| format!("?batch={}", escape(batch))).unwrap_or_default();
    format!("/api/jobs/{}{batch}", escape(id))
}

/// A job's board in the page, ready to play and with its answer hidden.
pub(crate) fn play(id: &str) -> String {
    format!("/#/play/{}", escape(id))
}

/// The latest board of a source in the page.
pub(crate) fn source_in_page(name: &str) -> String {
    format!("/#/source/{}", escape(name))
}

/// Redirects to [`source_in_page`].
pub(crate) fn source(name: &str) -> String {
    format!("/sources/{}", escape(name))
}
