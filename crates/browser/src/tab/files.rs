//! Addresses that hold a file and not a page.
//!
//! The browser would guess such a file's encoding, or download it. So its bytes are taken from the response, which keeps
//! the browser's cookies, proxy and certificate checks.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedReceiver;

use crate::devtools::Session;
use crate::error::Fault;

const MAX_FILE_BYTES: usize = 32 << 20;
const CHUNK_BYTES: usize = 1 << 20;
const PAGE_TYPES: [&str; 4] = ["text/html", "application/xhtml+xml", "multipart/related", "image/"];

/// From now on, each response that would become a document waits for [`download_unless_page`].
pub(super) async fn intercept(page: &Session) -> Result<UnboundedReceiver<Value>, Fault> {
    let responses = page.events("Fetch.requestPaused");
    page.call("Fetch.enable", json!({"patterns": [{"resourceType": "Document", "requestStage": "Response"}]})).await?;
    Ok(responses)
}

/// Follows redirects to the first response. Gives its body if it is a file, and else lets the browser show it.
pub(super) async fn download_unless_page(
    page: &Session,
    mut responses: UnboundedReceiver<Value>,
) -> Result<Option<Vec<u8>>, Fault> {
    while let Some(response) = responses.recv().await {
        let (request, headers) = (&response["requestId"], &response["responseHeaders"]);
        let (kind, status) = (header(headers, "content-type"), response["responseStatusCode"].as_u64().unwrap_or(0));
        let is_shown = PAGE_TYPES.iter().any(|page_type| kind.starts_with(page_type));
        if status == 200 && (!is_shown || header(headers, "content-disposition").starts_with("attachment")) {
            let body = read_body(page, request).await?;
            // A browser takes markup of no stated type for a page.
            if !(kind.is_empty() && body.trim_ascii_start().starts_with(b"<")) {
                return Ok(Some(body));
            }
            let body = BASE64_STANDARD.encode(body);
            let answer =
                json!({"requestId": request, "responseCode": status, "responseHeaders": headers, "body": body});
            page.call("Fetch.fulfillRequest", answer).await?;
            break;
        }
        page.call("Fetch.continueRequest", json!({"requestId": request})).await?;
        if !(300..400).contains(&status) || header(headers, "location").is_empty() {
            break;
        }
    }
    page.call("Fetch.disable", json!({})).await?;
    Ok(None)
}

/// The header's value in lowercase, which is empty if there is none.
fn header(headers: &Value, name: &str) -> String {
    let text = |value: &Value| value.as_str().unwrap_or_default().trim().to_ascii_lowercase();
    let found = headers.as_array().into_iter().flatten().find(|header| text(&header["name"]) == name);
    found.map(|header| text(&header["value"])).unwrap_or_default()
}

async fn read_body(page: &Session, request: &Value) -> Result<Vec<u8>, Fault> {
    let taken = page.call("Fetch.takeResponseBodyAsStream", json!({"requestId": request})).await?;
    let mut body = Vec::new();
    while body.len() <= MAX_FILE_BYTES {
        let chunk = page.call("IO.read", json!({"handle": taken["stream"], "size": CHUNK_BYTES})).await?;
        let data = chunk["data"].as_str().unwrap_or_default();
        if chunk["base64Encoded"] == true {
            BASE64_STANDARD.decode_vec(data, &mut body).map_err(|error| Fault::Browser(error.to_string()))?;
        } else {
            body.extend(data.as_bytes());
        }
        if chunk["eof"] == true {
            return Ok(body);
        }
    }
    Err(Fault::FileTooLarge(MAX_FILE_BYTES))
}
