//! Boards for two players, dealt as Filler deals them: no two neighbors alike.

use floodq_common::puzzle::BLANK;
use floodq_common::{Board, Puzzle, Rules};

use crate::canvas::Canvas;
use crate::error::{Flaw, Misses};
use crate::level::Level;
use crate::random::Random;
use crate::recipe::Recipe;

/// The first playable board that `random` gives, unless the tries run out or `must_stop` says so.
pub(crate) fn deal(
    recipe: &Recipe,
    canvas: &Canvas,
    random: &mut Random,
    must_stop: impl Fn() -> bool,
) -> Result<Level, Misses> {
    let mut misses = Misses::default();
    loop {
        match draw(recipe, canvas, random) {
            Some(board) => return Ok(Level::unsolved(board)),
            None => misses.add(Flaw::Unplayable),
        }
        if misses.total() >= recipe.tries || must_stop() {
            return Err(misses);
        }
    }
}

fn draw(recipe: &Recipe, canvas: &Canvas, random: &mut Random) -> Option<Board> {
    let mut plain = canvas.board(&vec![canvas.colors[0]; canvas.cell_count()]);
    let homes = plain.player_cells();
    plain.rules = Some(Rules::Free);
    let plain = Puzzle::new(&plain).ok()?;
    let topology = plain.topology();

    let mut cells = vec![BLANK; canvas.cell_count()];
    for (index, cell) in topology.cells().enumerate() {
        let is_home = homes.contains(&cell);
        if !is_home && random.chance(recipe.blanks) {
            continue;
        }
        // The two players begin in different colors too.
        let rivals = topology.neighbors(cell).chain(homes.into_iter().filter(|_| is_home));
        let used: Vec<char> = rivals.filter_map(|rival| Some(cells[topology.index(rival)?])).collect();
        let unused: Vec<char> = canvas.colors.iter().copied().filter(|color| !used.contains(color)).collect();
        cells[index] = random.pick(if unused.is_empty() { &canvas.colors } else { &unused });
    }
    Some(Puzzle::new(&canvas.board(&cells)).ok()?.to_board())
}
