//! What a program was seen to do, as lines of text under headings. Later versions may add lines, and never lose one.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::fixture;

/// The JSON fields that must keep their values. Others, such as times, counts and wording, need only keep their types.
const EXACT_FIELDS: [&str; 14] = [
    "algorithm",
    "batch",
    "id",
    "index",
    "lattice",
    "length",
    "quota",
    "quota_met",
    "rows",
    "rules",
    "start",
    "status",
    "version",
    "won",
];

#[derive(Default)]
pub struct Facts(BTreeMap<String, BTreeSet<String>>);

impl Facts {
    pub fn add(&mut self, heading: &str, fact: impl Into<String>) {
        self.0.entry(heading.into()).or_default().insert(fact.into());
    }

    /// Adds the type of every field, and the value of those in [`EXACT_FIELDS`].
    pub fn add_json(&mut self, heading: &str, value: &Value) {
        self.add_field(heading, "", value, &EXACT_FIELDS);
    }

    /// Adds the type of every field, for output whose values change from run to run.
    pub fn add_json_types(&mut self, heading: &str, value: &Value) {
        self.add_field(heading, "", value, &[]);
    }

    fn add_field(&mut self, heading: &str, path: &str, value: &Value, exact: &[&str]) {
        match value {
            Value::Object(fields) => {
                for (name, field) in fields {
                    self.add_field(heading, &format!("{path}.{name}"), field, exact);
                }
            }
            _ if path.rsplit_once('.').is_some_and(|(_, name)| exact.contains(&name)) => {
                self.add(heading, format!("{path} = {value}"));
            }
            Value::Array(items) => {
                self.add(heading, format!("{path}: array"));
                items.iter().for_each(|item| self.add_field(heading, &format!("{path}[]"), item, exact));
            }
            Value::Null => self.add(heading, format!("{path}: null")),
            Value::Bool(_) => self.add(heading, format!("{path}: boolean")),
            Value::Number(_) => self.add(heading, format!("{path}: number")),
            Value::String(_) => self.add(heading, format!("{path}: string")),
        }
    }

    /// Asserts that every fact in tests/release/facts/`name`.txt still holds. With `RECORD_RELEASE` set, writes that file.
    #[track_caller]
    pub fn assert_release_holds(&self, name: &str) {
        let file = fixture(&format!("facts/{name}.txt"));
        if std::env::var_os("RECORD_RELEASE").is_some() {
            let section = |(heading, facts): (&String, &BTreeSet<String>)| {
                facts.iter().fold(format!("{heading}\n"), |text, fact| format!("{text}  {fact}\n"))
            };
            std::fs::write(&file, self.0.iter().map(section).collect::<String>()).unwrap();
        }
        let released = std::fs::read_to_string(&file).unwrap();
        assert!(!released.is_empty(), "{} is empty", file.display());
        let (mut heading, mut lost) = ("", String::new());
        for line in released.lines() {
            match line.strip_prefix("  ") {
                None => heading = line,
                Some(fact) if self.0.get(heading).is_some_and(|facts| facts.contains(fact)) => {}
                Some(fact) => lost += &format!("{heading}:  {fact}\n"),
            }
        }
        assert!(lost.is_empty(), "these were true of the release, and are not now:\n{lost}");
    }
}
