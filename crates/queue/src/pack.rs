//! Packs: many jobs or outcomes in one message, one JSON object a line.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::{MultiGzDecoder, ZlibDecoder};
use flate2::write::GzEncoder;
use floodq_common::Outcome;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;

use crate::digest::Digest;
use crate::error::Error;
use crate::headers::Headers;
use crate::log_line::decode;
use crate::message::{Message, ReplyTo, append_json};
use crate::publisher::Publisher;
use crate::topology::{JobQueue, PACK_RESULTS};

/// The most text that a compressed pack may hold.
pub const MAX_UNPACKED_BYTES: usize = 32 << 20;
/// The most text that floodq puts in one message, unless a single line is longer. RabbitMQ 4 takes 16 MiB.
const MESSAGE_BYTES: usize = 4 << 20;
const DIGEST_FIELD_BYTES: usize = r#"{"digest":"","#.len() + 32;

/// The lines of `text` that are not blank, without the white space around them.
pub fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || take_line(&mut text))
}

/// Takes the first line that is not blank from the front of `text`.
pub fn take_line<'a>(text: &mut &'a [u8]) -> Option<&'a [u8]> {
    let rest = text.trim_ascii_start();
    let line;
    (line, *text) = rest.split_at(memchr::memchr(b'\n', rest).unwrap_or(rest.len()));
    Some(line.trim_ascii_end()).filter(|line| !line.is_empty())
}

/// Splits `text` between lines. No part has more than `most_lines`, nor more than `most_bytes` unless it is one line.
pub fn split(mut text: &[u8], most_lines: usize, most_bytes: usize) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let whole = text;
        take_line(&mut text)?;
        for _ in 1..most_lines {
            let mut rest = text;
            if take_line(&mut rest).is_none() || whole.len() - rest.len() > most_bytes {
                break;
            }
            text = rest;
        }
        Some(whole[..whole.len() - text.len()].trim_ascii_start())
    })
}

/// The text of a message with this `content_encoding`, or why it cannot be had.
pub(crate) fn decompress(body: Vec<u8>, encoding: Option<&str>) -> Result<Vec<u8>, String> {
    let encoding = encoding.unwrap_or_default().to_ascii_lowercase();
    let decoder: Box<dyn Read> = match encoding.as_str() {
        // Many clients put the character set here.
        "" | "identity" | "utf-8" | "utf8" => return Ok(body),
        "gzip" => Box::new(MultiGzDecoder::new(&body[..])),
        "deflate" => Box::new(ZlibDecoder::new(&body[..])),
        _ => return Err(format!("the pack's content_encoding is {encoding:?}: use gzip, deflate or none")),
    };
    let mut text = Vec::with_capacity((8 * body.len()).min(MESSAGE_BYTES));
    match decoder.take(MAX_UNPACKED_BYTES as u64 + 1).read_to_end(&mut text) {
        Ok(..=MAX_UNPACKED_BYTES) => Ok(text),
        Ok(_) => Err(format!("the pack is too large: the limit is {MAX_UNPACKED_BYTES} bytes once decompressed")),
        Err(error) => Err(format!("the pack is not valid {encoding}: {error}")),
    }
}

/// Compresses a message's body.
pub(crate) fn gzip(mut message: Message) -> Message {
    let mut encoder = GzEncoder::new(Vec::with_capacity(message.body.len() / 4), Compression::fast());
    message.body = encoder.write_all(&message.body).and_then(|()| encoder.finish()).expect("a Vec takes any write");
    message.properties = message.properties.with_content_encoding("gzip".into());
    message
}

/// Appends the line of an outcome. Its job's digest, which a single outcome has in a header, becomes a first field.
pub fn push_outcome(text: &mut Vec<u8>, digest: Digest, outcome: &Outcome) {
    let _ = write!(text, r#"{{"digest":"{digest}""#);
    let brace = text.len();
    append_json(text, outcome);
    text[brace] = b',';
    text.push(b'\n');
}

/// Appends another outcome for the job of a `line` that [`push_outcome`] wrote.
pub fn push_replacement(text: &mut Vec<u8>, line: &[u8], replace: impl FnOnce(&Outcome) -> Outcome) {
    text.extend_from_slice(&line[..DIGEST_FIELD_BYTES]);
    text.extend_from_slice(&Message::encode(&replace(&decode(line)))[1..]);
    text.push(b'\n');
}

/// What [`push_outcome`] wrote, without the digests.
pub fn without_digests(text: &[u8]) -> Vec<u8> {
    lines(text).flat_map(|line| [b"{", &line[DIGEST_FIELD_BYTES..], b"\n"]).collect::<Vec<_>>().concat()
}

/// Where a pack goes.
#[derive(Clone, Debug)]
pub enum Destination {
    /// Jobs, for a queue of workers.
    Jobs(JobQueue, ReplyTo),
    /// Outcomes, for the packs' results log.
    Results,
    /// Outcomes, for the sender's own queue.
    Reply(ReplyTo),
}

impl Destination {
    async fn message(&self, text: &[u8], headers: &Headers) -> Option<Message> {
        let is_remainder = matches!(self, Self::Jobs(JobQueue::Remainders, _));
        let headers = Headers { lines: Some(lines(text).count() as u64), is_remainder, ..headers.clone() };
        let route = if let Self::Jobs(queue, _) = self { queue.route() } else { (PACK_RESULTS, "") };
        let mut message = Message::new(route, [text.trim_ascii_end(), b"\n"].concat(), &headers);
        message.properties = message.properties.with_content_type("application/x-ndjson".into());
        match self {
            Self::Jobs(_, reply) => Some(message.with_reply_to(reply)),
            // One thread carries all of a worker's messages, so it must not be the one to compress them.
            Self::Results => tokio::task::spawn_blocking(|| gzip(message)).await.ok(),
            Self::Reply(reply) => message.as_reply(reply),
        }
    }
}

/// Publishes the lines of `text` in as few messages as the broker's size limit allows, and waits for their confirms.
///
/// Returns the lines that the broker refuses even alone, with its reason.
pub async fn publish<'a>(
    publisher: &Publisher,
    text: &'a [u8],
    destination: &Destination,
    headers: &Headers,
) -> Result<Vec<(&'a [u8], Error)>, Error> {
    let send = |part: &'a [u8]| async move {
        match destination.message(part, headers).await {
            Some(message) => (part, publisher.publish(message).await),
            None => (part, Err(Error::Lost("the pack has nowhere to go"))),
        }
    };
    let parts = |text| split(text, usize::MAX, publisher.pack_bytes().min(MESSAGE_BYTES));
    let (mut pending, mut refused) = (FuturesUnordered::from_iter(parts(text).map(send)), Vec::new());
    while let Some((part, result)) = pending.next().await {
        match result {
            Ok(()) => {}
            Err(error @ Error::Refused(_)) if lines(part).nth(1).is_none() => refused.push((part.trim_ascii(), error)),
            // A reply is also refused when its queue is full, and smaller ones would be too.
            Err(Error::Refused(reason)) if reason.contains("message size") => {
                publisher.limit_pack_bytes(part.len() / 2);
                pending.extend(parts(part).map(send));
            }
            Err(error) => return Err(error),
        }
    }
    Ok(refused)
}

#[cfg(test)]
mod tests {
    use floodq_common::Job;

    use super::*;

    #[test]
    fn splitting_keeps_every_line_and_both_limits() {
        let text = b"\r\n one\r\n\ntwo\nthree is long\nfour\nfive\nsix \n\n";
        let parts = |most_lines, most_bytes| {
            let words = |part| Vec::from_iter(lines(part).map(String::from_utf8_lossy)).join("+");
            Vec::from_iter(split(text, most_lines, most_bytes).map(words))
        };
        assert_eq!(parts(4, 1000), ["one+two+three is long+four", "five+six"]);
        assert_eq!(parts(1000, 12), ["one+two", "three is long", "four+five", "six"]);
        assert_eq!(parts(0, 0).len(), 6);
    }

    #[test]
    fn a_compressed_pack_has_a_limit() {
        let zipped = |bytes| gzip(Message::control("", vec![b'\n'; bytes], &Headers::default())).body;
        assert_eq!(decompress(zipped(9), Some("GZIP")), Ok(vec![b'\n'; 9]));
        let bomb = zipped(1 << 20).repeat((MAX_UNPACKED_BYTES >> 20) + 1);
        assert!(decompress(bomb, Some("gzip")).unwrap_err().contains("the limit is 33554432"));
        assert!(decompress(b"{}".into(), Some("gzip")).unwrap_err().contains("not valid gzip"));
        assert!(decompress(b"{}".into(), Some("zstd")).unwrap_err().contains("use gzip"));
    }

    #[test]
    fn a_reply_holds_plain_outcomes() {
        let (outcome, mut text) = (Outcome::cancelled(Job::default()), Vec::new());
        push_outcome(&mut text, Digest(1), &outcome);
        assert_eq!(serde_json::from_slice::<Outcome>(&text).unwrap(), outcome);
        assert_eq!(without_digests(&text), [Message::encode(&outcome), b"\n".into()].concat());
    }
}
