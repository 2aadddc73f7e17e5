//! What a page says as the game goes on, and whether that tells of a win or a loss.

use std::collections::HashSet;

use crate::error::Fault;
use crate::tab::Tab;

#[rustfmt::skip]
const WINS: &[&str] = &[
    "win", "won", "winner", "victory", "congratulations", "congrats", "solved", "complete", "completed", "cleared",
    "flooded", "success", "perfect", "well done", "you did it", "good job",
    "great", "nice", "awesome", "excellent", "amazing", "bravo", "hooray", "next level", "gewonnen", "gagné", "victoire", "ganaste", "ganado",
    "victoria", "venceu", "ganhou", "vinto", "победа", "выиграли", "пройден",
];
#[rustfmt::skip]
const LOSSES: &[&str] = &[
    "lose", "lost", "loser", "defeat", "fail", "failed", "out of moves", "out of turns", "out of steps",
    "no more moves", "no moves left", "too many", "didn't", "did not", "not solved", "not flooded", "nice try",
    "verloren", "perdu", "perdiste", "perdeu", "perso",
];
/// Beside these, a word of winning is only a promise.
const NOT_YET: &[&str] = &["to win", "to complete", "can win", "almost", "nearly", "more"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Win,
    Loss,
    /// Games say this after a win too, so it is a loss only while the board is unfinished.
    Over,
}

/// The page's texts and alerts that came after the game began.
#[derive(Default)]
pub(super) struct PageMessages {
    /// Texts with their digits left out, so that a counter is new only once.
    known: HashSet<String>,
    /// What was said since the last move began.
    fresh: Vec<String>,
    /// Where the page called the game lost.
    pub loss: Option<String>,
    is_last_move: bool,
}

impl PageMessages {
    pub async fn begin(tab: &Tab) -> Result<Self, Fault> {
        let mut messages = Self::default();
        messages.gather(tab).await?;
        Ok(Self { fresh: Vec::new(), loss: None, ..messages })
    }

    pub async fn gather(&mut self, tab: &Tab) -> Result<(), Fault> {
        let texts = tab.collect_text("texts").await?;
        let unknown = texts.into_iter().filter(|text| self.known.insert(text.replace(char::is_numeric, "")));
        for text in tab.take_alerts().into_iter().chain(unknown) {
            let verdict = verdict(&text);
            if verdict == Some(Verdict::Loss) || (verdict == Some(Verdict::Over) && !self.is_last_move) {
                self.loss.get_or_insert_with(|| text.clone());
            }
            self.fresh.push(text);
        }
        Ok(())
    }

    pub fn next_move(&mut self, is_last: bool) {
        self.is_last_move = is_last;
        self.fresh.clear();
    }

    /// Whether the page called the game lost since the last move began.
    pub fn is_just_lost(&self) -> bool {
        self.loss.as_ref().is_some_and(|loss| self.fresh.contains(loss))
    }

    /// Where the page called the game won, since the last move began.
    pub fn win(&self) -> Option<&str> {
        self.fresh.iter().map(String::as_str).find(|text| verdict(text) == Some(Verdict::Win))
    }

    /// A clause to end a message with, with what the page has said since the last move began, or with its loss.
    pub fn quote(&self) -> String {
        let said = Some(self.fresh.join(" ")).filter(|said| !said.is_empty()).or_else(|| self.loss.clone());
        said.map(|said| format!("; the page says \"{said:.160}\"")).unwrap_or_default()
    }
}

fn verdict(text: &str) -> Option<Verdict> {
    let text = text.to_lowercase().replace('’', "'");
    let words: Vec<&str> =
        text.split(|letter: char| !letter.is_alphabetic() && letter != '\'').filter(|word| !word.is_empty()).collect();
    let sentence = format!(" {} ", words.join(" "));
    let has = |phrases: &[&str]| phrases.iter().any(|phrase| sentence.contains(&format!(" {phrase} ")));
    let is_plain_win = has(&["you win", "you won", "you've won", "you have won", "congratulations"]);
    // A label such as "Lost: 2" or "80% flooded" keeps score, and announces nothing.
    let is_tally = words.len() <= 2 && text.contains([':', '%']);
    match () {
        () if is_plain_win => Some(Verdict::Win),
        () if is_tally => None,
        () if has(LOSSES) => Some(Verdict::Loss),
        () if has(WINS) && !has(NOT_YET) && !text.contains('%') => Some(Verdict::Win),
        () => has(&["game over"]).then_some(Verdict::Over),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn announcements_are_told_from_other_text() {
        let cases = [
            (Some(Verdict::Win), &["You win! Moves: 19", "FLOODED!", "Game over. You won, and lost none!"][..]),
            (Some(Verdict::Loss), &["You lost, but keep going!", "You didn’t win", "Out of moves", "Nice try!"]),
            (Some(Verdict::Over), &["GAME OVER"]),
            (None, &["One more to win", "Won: 3", "Lost: 1", "You flooded 93%", "Window", "Close"]),
        ];
        for (expected, texts) in cases {
            texts.iter().for_each(|text| assert_eq!(verdict(text), expected, "{text}"));
        }
    }
}
