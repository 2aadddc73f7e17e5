//! The Atom feed of the boards that sources have given.

use atom_syndication::{Entry, Feed, FixedDateTime, Link, Person};
use jiff::Timestamp;

use super::summary;
use crate::archive::Capture;
use crate::links;

/// The feed of one source or of all. `base` is the server's address, and `captures` are newest first.
///
/// A board appears once it is solved. Its title gives nothing away, and its summary gives the number of moves.
pub(crate) fn atom(base: &str, source: Option<&str>, captures: &[Capture]) -> String {
    let address = format!("{base}{}/feed.atom", source.map(links::source).unwrap_or_default());
    let entries: Vec<Entry> = captures.iter().filter_map(|capture| entry(base, capture)).collect();
    let feed = Feed {
        title: source.map_or("floodq".into(), |source| format!("floodq: {source}")).into(),
        id: address.clone(),
        updated: entries.first().map_or_else(|| date(Timestamp::UNIX_EPOCH), |newest| newest.updated),
        authors: vec![Person { name: "floodq".into(), ..Person::default() }],
        links: vec![Link { href: address, rel: "self".into(), ..Link::default() }],
        entries,
        ..Feed::default()
    };
    feed.to_string()
}

fn entry(base: &str, Capture { source, captured, stored }: &Capture) -> Option<Entry> {
    let address = format!("{base}{}", links::play(stored.entry.id()));
    Some(Entry {
        title: format!("{source}, {}", captured.strftime("%Y-%m-%d %H:%M UTC")).into(),
        id: address.clone(),
        updated: date(*captured),
        links: vec![Link { href: address, ..Link::default() }],
        summary: Some(summary::answer(stored.entry.outcome()?, false)?.into()),
        ..Entry::default()
    })
}

fn date(time: Timestamp) -> FixedDateTime {
    FixedDateTime::parse_from_rfc3339(&time.to_string()).unwrap_or_default()
}
