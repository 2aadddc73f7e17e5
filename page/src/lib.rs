//! The files of floodq's web page, built into the program that serves them.

use std::borrow::Cow;

#[derive(rust_embed::Embed)]
#[folder = "public"]
struct Files;

/// The media type and the content of the file at `path`, such as `index.html` or `js/main.js`.
pub fn file(path: &str) -> Option<(&'static str, Cow<'static, [u8]>)> {
    let media_type = match path.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "application/octet-stream",
    };
    Some((media_type, Files::get(path)?.data))
}
