//! The page's files, which are built into the program.

use axum::Router;
use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::{StatusCode, header};
use axum::response::Html;
use axum::routing::get;

use super::Problem;

macro_rules! embed {
    ($($name:literal),+ $(,)?) => { &[$(($name, include_str!(concat!("../../page/", $name)))),+] };
}

const FILES: &[(&str, &str)] = embed![
    "css/base.css",
    "css/board.css",
    "css/start.css",
    "icon.svg",
    "js/api.js",
    "js/colors.js",
    "js/dom.js",
    "js/draw.js",
    "js/edit.js",
    "js/effects.js",
    "js/examples.js",
    "js/geometry.js",
    "js/grid.js",
    "js/intake.js",
    "js/main.js",
    "js/notice.js",
    "js/play.js",
    "js/results.js",
    "js/session.js",
    "js/settings.js",
    "js/solution.js",
    "js/stage.js",
    "js/start.js",
    "js/swatch.js",
    "js/types.js",
    "js/workspace.js",
];

pub(super) fn router() -> Router {
    let file = async |name: Result<Path<String>, PathRejection>| {
        let found = FILES.iter().find(|(known, _)| name.as_ref().is_ok_and(|Path(name)| name == known));
        let (name, content) = found.ok_or_else(|| Problem::new(StatusCode::NOT_FOUND, "the page has no such file"))?;
        Ok::<_, Problem>(([(header::CONTENT_TYPE, media_type(name))], *content))
    };
    Router::new().route("/", get(Html(include_str!("../../page/index.html")))).route("/page/{*name}", get(file))
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "image/svg+xml",
    }
}
