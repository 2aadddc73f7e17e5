//! The Atom feed of the boards that sources have given.

use atom_syndication::{Entry, Feed, FixedDateTime, Link, Person};
use floodq_common::Job;
use jiff::Timestamp;

use super::summary;
use crate::archive::Capture;
use crate::links;

/// The feed of one source or of all. `base` is the server's address, and `captures` are newest first.
///
/// A board appears once it has an outcome. Its title gives nothing away, and its summary gives the number of moves.
/// Ids must never change, so they come from the archive's `identity` and not from the address.
pub(crate) fn atom(identity: &str, base: &str, source: Option<&str>, captures: &[Capture]) -> String {
    let address = format!("{base}{}/feed.atom", source.map(links::source).unwrap_or_default());
    let entries: Vec<Entry> = captures.iter().filter_map(|capture| entry(identity, base, capture)).collect();
    let feed = Feed {
        title: source.map_or("floodq".into(), |source| format!("floodq: {source}")).into(),
        id: urn(identity, source.unwrap_or_default()),
        updated: entries.first().map_or_else(|| date(Timestamp::UNIX_EPOCH), |newest| newest.updated),
        authors: vec![Person { name: "floodq".into(), ..Person::default() }],
        links: vec![Link { href: address, rel: "self".into(), ..Link::default() }],
        entries,
        ..Feed::default()
    };
    // XML cannot hold these at all, not even escaped.
    feed.to_string().replace(
        |letter| matches!(letter, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}'),
        "\u{fffd}",
    )
}

fn urn(identity: &str, name: &str) -> String {
    let hash = Job::id_of_body(format!("{identity} {name}").as_bytes());
    let bytes = u128::from_str_radix(&hash, 16).unwrap_or_default().to_be_bytes();
    uuid::Builder::from_custom_bytes(bytes).into_uuid().urn().to_string()
}

fn entry(identity: &str, base: &str, Capture { source, captured, stored }: &Capture) -> Option<Entry> {
    let address = format!("{base}{}", links::play(stored.entry.id()));
    Some(Entry {
        title: format!("{source}, {}", captured.strftime("%Y-%m-%d %H:%M UTC")).into(),
        id: urn(identity, &format!("/{}", stored.key)),
        updated: date(*captured),
        links: vec![Link { href: address, ..Link::default() }],
        summary: Some(summary::of(stored.entry.outcome()?, false).into()),
        ..Entry::default()
    })
}

fn date(time: Timestamp) -> FixedDateTime {
    FixedDateTime::parse_from_rfc3339(&time.to_string()).unwrap_or_default()
}
