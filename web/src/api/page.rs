//! The page's files, which are built into the program.

use axum::Router;
use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;

use super::Problem;

pub(super) fn router() -> Router {
    let named = async |path: Result<Path<String>, PathRejection>| file(path.as_deref().map_or("", String::as_str));
    Router::new().route("/", get(async || file("index.html"))).route("/page/{*name}", get(named))
}

fn file(path: &str) -> Result<impl IntoResponse + use<>, Problem> {
    let missing = || Problem::new(StatusCode::NOT_FOUND, "the page has no such file");
    let (media_type, content) = floodq_page::file(path).ok_or_else(missing)?;
    Ok(([(header::CONTENT_TYPE, media_type)], content))
}
