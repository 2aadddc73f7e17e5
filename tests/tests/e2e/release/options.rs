//! Commands, flags, variables, defaults and choices, as `--help` lists them.

use floodq_tests::{Process, Program};

use super::facts::Facts;

const COMMANDS: &str =
    "solve hint review compare generate read play submit results status cancel dead serve bench completions";

/// Splits help into its options, each with the lines that describe it joined into one.
fn entries(help: &str) -> Vec<String> {
    let mut entries: Vec<String> = Vec::new();
    for line in help.lines().filter(|line| line.starts_with(' ')) {
        // Descriptions are indented further than the names that they describe.
        let is_name = !line.starts_with("       ") && line.trim_start().starts_with(['-', '<', '[']);
        let words = line.split_whitespace().collect::<Vec<_>>().join(" ");
        match entries.last_mut() {
            _ if is_name => entries.push(words),
            Some(entry) => *entry += &format!(" {words}"),
            None => {}
        }
    }
    entries
}

/// The text in `[label: text]`.
fn note<'a>(entry: &'a str, label: &str) -> Option<&'a str> {
    Some(entry.split_once(&format!("[{label}: "))?.1.split_once(']')?.0)
}

fn add_entry(facts: &mut Facts, heading: &str, entry: &str) {
    let mut words = entry.split(' ').peekable();
    let short = words.next_if(|word| word.ends_with(','));
    let name = words.next().filter(|word| word.starts_with("--")).unwrap_or("argument");
    let takes_value = name != "argument" && words.next().is_some_and(|word| word.starts_with('<'));
    facts.add(heading, if takes_value { format!("{name} VALUE") } else { name.into() });
    if let Some(short) = short {
        facts.add(heading, format!("{name} is also {}", short.trim_end_matches(',')));
    }
    if let Some(variable) = note(entry, "env") {
        facts.add(heading, format!("{name} reads {}", variable.split(['=', ',']).next().unwrap()));
    }
    // A default of several words is prose, which may be reworded. So is what follows it after a comma.
    let default = note(entry, "default").and_then(|text| text.split(", ").next());
    if let Some(default) = default.filter(|default| !default.contains(' ')) {
        facts.add(heading, format!("{name} defaults to {default}"));
    }
    let inline = note(entry, "possible values").into_iter().flat_map(|choices| choices.split(", "));
    let described = entry.split_once("Possible values:").into_iter().flat_map(|(_, list)| list.split(" - ").skip(1));
    for choice in inline.chain(described.filter_map(|item| item.split([':', ' ']).next())) {
        facts.add(heading, format!("{name} takes {choice}"));
    }
}

#[test]
fn every_flag_and_variable_is_still_there() {
    let commands = COMMANDS.split(' ').map(|command| (Program::Cli, Some(command)));
    let mut facts = Facts::default();
    for (program, command) in commands.chain(Program::ALL.map(|program| (program, None))) {
        let help = Process::spawn(program.command().args(command).arg("--help")).success();
        let heading = format!("{} {}", program.name(), command.unwrap_or_default());
        entries(&help).iter().for_each(|entry| add_entry(&mut facts, heading.trim_end(), entry));
    }
    facts.assert_release_holds("options");
}
