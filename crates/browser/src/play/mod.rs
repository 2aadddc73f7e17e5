//! Solves the board in a page and plays it there, checking the board after every move.

mod clicker;
mod color;
mod game;
mod messages;
mod palette;
mod player;
mod record;
mod tracker;
mod watch;

pub use player::Player;
