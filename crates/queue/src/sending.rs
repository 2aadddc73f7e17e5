//! Publishing jobs and outcomes, one a message or in packs, within whatever size limit the broker turns out to have.

use std::io::Write;
use std::ops::Range;

use floodq_common::{Job, Outcome, Status};
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;

use crate::digest::Digest;
use crate::error::Error;
use crate::headers::{Headers, now_ms};
use crate::log::Log;
use crate::log_line::decode_outcome;
use crate::message::{Message, ReplyTo};
use crate::publisher::Publisher;
use crate::topology::{self, JobQueue};

/// The most text that goes in one pack, unless a single line is longer. RabbitMQ 4 takes 16 MiB.
const PACK_BYTES: usize = 4 << 20;
/// A shorter pack of jobs is not worth compressing.
const MIN_COMPRESSED_BYTES: usize = 16 << 10;
const SHORT_TEXT_BYTES: usize = 1000;

/// An outcome that is ready to be published.
#[derive(Clone, Debug)]
pub struct Answer {
    digest: Digest,
    status: Status,
    json: Vec<u8>,
}

impl Answer {
    /// `outcome`, as the answer to the job with this digest.
    pub fn new(digest: Digest, outcome: &Outcome) -> Self {
        Self { digest, status: outcome.status, json: Message::encode(outcome) }
    }

    /// What stands in for an outcome that is above the broker's size limit.
    fn shrunk(&self, refusal: &Error) -> Self {
        let outcome = decode_outcome(&self.json);
        let job = Job {
            id: Some(short_text(&outcome.id).into()),
            batch: outcome.batch.as_deref().map(|batch| short_text(batch).into()),
            index: outcome.index,
            batch_size: outcome.batch_size,
            ..Job::default()
        };
        let error = outcome.error.filter(|_| outcome.status == Status::Invalid);
        let error = error.map_or_else(|| format!("the outcome is too large: {refusal}"), |it| short_text(&it).into());
        Self::new(self.digest, &Outcome::invalid(job, error))
    }
}

impl AsRef<[u8]> for Answer {
    fn as_ref(&self) -> &[u8] {
        &self.json
    }
}

/// What is kept of an id when its outcome must shrink to fit the broker.
pub fn short_text(text: &str) -> &str {
    &text[..text.floor_char_boundary(SHORT_TEXT_BYTES)]
}

/// An item that the broker refuses even alone.
#[derive(Debug)]
pub struct Refused {
    /// Its place in the list that was to be sent.
    pub place: usize,
    /// The broker's reason.
    pub error: Error,
}

/// How items become messages.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Single,
    /// A pack, which is compressed from this size on.
    Pack(usize),
}

impl Publisher {
    /// Publishes jobs to `queue`, in packs or one a message, and waits for their confirms.
    pub async fn send_jobs(
        &self,
        jobs: &[&[u8]],
        queue: JobQueue,
        as_packs: bool,
        reply: &ReplyTo,
        headers: &Headers,
    ) -> Result<Vec<Refused>, Error> {
        let message = |jobs: &[&[u8]]| match as_packs {
            true => Message::pack(queue.route(), jobs.len(), join(jobs), headers).with_reply_to(reply),
            false => Message::new(queue.route(), jobs[0].into(), headers).with_reply_to(reply),
        };
        let form = if as_packs { Form::Pack(MIN_COMPRESSED_BYTES) } else { Form::Single };
        Ok(self.send_all(jobs, form, message).await?.1)
    }

    /// Adds jobs to the stream that keeps those of every submission, and waits for the confirms.
    ///
    /// Also returns the same packs addressed to the workers, which saves compressing them again.
    pub async fn record_jobs(&self, jobs: &[&[u8]], headers: &Headers) -> Result<(Vec<Message>, Vec<Refused>), Error> {
        let route = (topology::CONTROL, topology::BATCH_JOBS);
        let message = |jobs: &[&[u8]]| Message::pack(route, jobs.len(), join(jobs), headers);
        let (packs, refused) = self.send_all(jobs, Form::Pack(MIN_COMPRESSED_BYTES), message).await?;
        Ok((packs.into_iter().map(|pack| pack.to(JobQueue::Packs.route())).collect(), refused))
    }

    /// Publishes the outcomes of jobs that had these headers to `log`, and waits for their confirms.
    ///
    /// One that is too large for the broker is replaced, in `answers` too, by a short `invalid` outcome.
    pub async fn send_outcomes(&self, answers: &mut [Answer], log: Log, of_jobs: &Headers) -> Result<(), Error> {
        let Headers { asked_at, submission, .. } = *of_jobs;
        let headers = Headers { asked_at, submission, sent_at: Some(now_ms()), ..Headers::default() };
        let form = if log == Log::Packed { Form::Pack(0) } else { Form::Single };
        let message = |answers: &[Answer]| match log {
            Log::Packed => Message::pack((topology::PACK_RESULTS, ""), answers.len(), with_digests(answers), &headers),
            Log::Single => single_outcome(&answers[0], &headers),
        };
        let (_, refused) = self.send_all(answers, form, message).await?;
        for Refused { place, error } in refused {
            answers[place] = answers[place].shrunk(&error);
            if let Some(again) = self.send_all(&answers[place..=place], form, message).await?.1.pop() {
                return Err(again.error);
            }
        }
        Ok(())
    }

    /// Sends copies of outcomes to the queue that their jobs named. Says whether the broker took them all.
    pub async fn send_replies(&self, answers: &[Answer], log: Log, reply: &ReplyTo, headers: &Headers) -> bool {
        let headers = Headers { asked_at: headers.asked_at, ..Headers::default() };
        let form = if log == Log::Packed { Form::Pack(usize::MAX) } else { Form::Single };
        let message = |answers: &[Answer]| match log {
            Log::Packed => Message::pack(("", ""), answers.len(), join(answers), &headers).into_reply(reply),
            Log::Single => single_outcome(&answers[0], &headers).into_reply(reply),
        };
        self.send_all(answers, form, message).await.is_ok_and(|(_, refused)| refused.is_empty())
    }

    /// Publishes every item, and splits a pack that is too large. Returns the packs that were confirmed.
    async fn send_all<T: AsRef<[u8]> + Sync>(
        &self,
        items: &[T],
        form: Form,
        message: impl Fn(&[T]) -> Message + Sync,
    ) -> Result<(Vec<Message>, Vec<Refused>), Error> {
        let send = |part: Range<usize>| {
            let mut message = message(&items[part.clone()]);
            async move {
                if matches!(form, Form::Pack(from) if message.body.len() >= from) {
                    // One thread carries all of a program's messages, so it must not be the one to compress them.
                    let compressed = tokio::task::spawn_blocking(|| message.compressed()).await;
                    let Ok(compressed) = compressed else { return (part, Err(Error::Lost("the program is ending"))) };
                    message = compressed;
                }
                let copy = (form != Form::Single).then(|| message.clone());
                (part, self.publish(message).await.map(|()| copy))
            }
        };
        let parts =
            |range| split(items, range, if form == Form::Single { 0 } else { self.pack_bytes().min(PACK_BYTES) });
        let mut pending = FuturesUnordered::from_iter(parts(0..items.len()).into_iter().map(send));
        let (mut packs, mut refused) = (Vec::new(), Vec::new());
        while let Some((part, result)) = pending.next().await {
            match result {
                Ok(pack) => packs.extend(pack),
                Err(error @ Error::Refused(_)) if part.len() == 1 => refused.push(Refused { place: part.start, error }),
                // A reply is also refused when its queue is full, and smaller ones would be too.
                Err(Error::Refused(reason)) if reason.contains("message size") => {
                    self.limit_pack_bytes(items[part.clone()].iter().map(|it| it.as_ref().len()).sum::<usize>() / 2);
                    pending.extend(parts(part).into_iter().map(send));
                }
                Err(error) => return Err(error),
            }
        }
        Ok((packs, refused))
    }
}

/// Splits `range` of `items` into parts of up to `max_bytes`. A longer item is a part of its own.
fn split(items: &[impl AsRef<[u8]>], range: Range<usize>, max_bytes: usize) -> Vec<Range<usize>> {
    let mut parts: Vec<Range<usize>> = Vec::new();
    let mut bytes = 0;
    for place in range {
        let line_bytes = items[place].as_ref().len() + 1;
        bytes += line_bytes;
        match parts.last_mut() {
            Some(part) if bytes <= max_bytes => part.end += 1,
            _ => {
                parts.push(place..place + 1);
                bytes = line_bytes;
            }
        }
    }
    parts
}

fn join(items: &[impl AsRef<[u8]>]) -> Vec<u8> {
    Vec::from_iter(items.iter().flat_map(|item| [item.as_ref(), b"\n"])).concat()
}

fn single_outcome(answer: &Answer, headers: &Headers) -> Message {
    let headers = Headers { digest: Some(answer.digest), ..headers.clone() };
    Message::new((topology::RESULTS, answer.status.name()), answer.json.clone(), &headers)
}

/// The digest that a single outcome has in a header is the first field of a packed one.
fn with_digests(answers: &[Answer]) -> Vec<u8> {
    let mut text = Vec::with_capacity(answers.iter().map(|answer| answer.json.len() + 48).sum());
    for answer in answers {
        let _ = write!(text, r#"{{"digest":"{}","#, answer.digest);
        text.extend_from_slice(&answer.json[1..]);
        text.push(b'\n');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splitting_keeps_every_item_and_the_limit() {
        let items = ["one", "two", "three is long", "four", "five", "six"];
        assert_eq!(split(&items, 0..6, 12), [0..2, 2..3, 3..5, 5..6]);
        assert_eq!(split(&items, 3..6, 0), [3..4, 4..5, 5..6]);
    }

    #[test]
    fn a_packed_outcome_is_still_an_outcome() {
        let outcome = Outcome::cancelled(Job::default());
        let text = with_digests(&[Answer::new(Digest::of(b"job"), &outcome)]);
        assert_eq!(serde_json::from_slice::<Outcome>(&text).unwrap(), outcome);
    }
}
