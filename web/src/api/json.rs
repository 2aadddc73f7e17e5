//! Answers in JSON.

use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Serialize;

/// A body of JSON. Characters that a terminal would act on are escaped, as on the command line.
pub(super) struct Json<T>(pub T);

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        let mut body = Vec::new();
        push_json(&mut body, &self.0);
        ([(header::CONTENT_TYPE, "application/json")], body).into_response()
    }
}

pub(super) fn push_json(out: &mut Vec<u8>, value: &impl Serialize) {
    floodq_render::lines::json_line(out, value);
    out.pop();
}
