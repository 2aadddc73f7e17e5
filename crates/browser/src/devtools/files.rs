//! Addresses that hold a file and not a page.
//!
//! The browser would guess such a file's encoding, or download it. So its bytes are taken from the response, which keeps
//! the browser's cookies, proxy and certificate checks.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use chromiumoxide::Page;
use chromiumoxide::cdp::browser_protocol::fetch::{
    ContinueRequestParams, DisableParams, EnableParams, EventRequestPaused, FulfillRequestParams, RequestPattern,
    RequestStage, TakeResponseBodyAsStreamParams,
};
use chromiumoxide::cdp::browser_protocol::io::ReadParams;
use chromiumoxide::cdp::browser_protocol::network::ResourceType;
use chromiumoxide::listeners::EventStream;
use futures_util::StreamExt;

use crate::error::Fault;

const MAX_FILE_BYTES: usize = 32 << 20;
const CHUNK_BYTES: i64 = 1 << 20;
const PAGE_TYPES: [&str; 4] = ["text/html", "application/xhtml+xml", "multipart/related", "image/"];

/// From now on, each response that would become a document waits for [`download_unless_page`].
pub(super) async fn intercept(page: &Page) -> Result<EventStream<EventRequestPaused>, Fault> {
    let responses = page.event_listener().await?;
    let pattern = RequestPattern::builder().resource_type(ResourceType::Document).request_stage(RequestStage::Response);
    page.execute(EnableParams::builder().pattern(pattern.build()).build()).await?;
    Ok(responses)
}

/// Follows redirects to the first response. Gives its body if it is a file, and else lets the browser show it.
pub(super) async fn download_unless_page(
    page: &Page,
    mut responses: EventStream<EventRequestPaused>,
) -> Result<Option<Vec<u8>>, Fault> {
    while let Some(response) = responses.next().await {
        let header = |name: &str| {
            let found =
                response.response_headers.iter().flatten().find(|header| header.name.eq_ignore_ascii_case(name));
            found.map(|header| header.value.trim().to_ascii_lowercase()).unwrap_or_default()
        };
        let (kind, status) = (header("content-type"), response.response_status_code.unwrap_or(0));
        let is_shown = PAGE_TYPES.iter().any(|page_type| kind.starts_with(page_type));
        if status == 200 && (!is_shown || header("content-disposition").starts_with("attachment")) {
            let body = read_body(page, &response).await?;
            // A browser takes markup of no stated type for a page.
            if !(kind.is_empty() && body.trim_ascii_start().starts_with(b"<")) {
                return Ok(Some(body));
            }
            let mut answer = FulfillRequestParams::new(response.request_id.clone(), status);
            (answer.body, answer.response_headers) =
                (Some(BASE64_STANDARD.encode(body).into()), response.response_headers.clone());
            page.execute(answer).await?;
            break;
        }
        page.execute(ContinueRequestParams::new(response.request_id.clone())).await?;
        if !(300..400).contains(&status) || header("location").is_empty() {
            break;
        }
    }
    page.execute(DisableParams::default()).await?;
    Ok(None)
}

async fn read_body(page: &Page, response: &EventRequestPaused) -> Result<Vec<u8>, Fault> {
    let stream = page.execute(TakeResponseBodyAsStreamParams::new(response.request_id.clone())).await?.result.stream;
    let mut body = Vec::new();
    while body.len() <= MAX_FILE_BYTES {
        let chunk =
            page.execute(ReadParams { size: Some(CHUNK_BYTES), ..ReadParams::new(stream.clone()) }).await?.result;
        match chunk.base64_encoded {
            Some(true) => {
                BASE64_STANDARD.decode_vec(chunk.data, &mut body).map_err(|error| Fault::Browser(error.to_string()))?
            }
            _ => body.extend(chunk.data.into_bytes()),
        }
        if chunk.eof {
            return Ok(body);
        }
    }
    Err(Fault::FileTooLarge(MAX_FILE_BYTES))
}
