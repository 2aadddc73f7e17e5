//! The length of the best solution against time, on boards too large to prove, beside a greedy of one move.
//!
//! `cargo bench -p floodq-search --bench lengths -- [BOARDS] [PLOT.svg]` takes about a minute for each of `BOARDS`, which is 3 by default.

use std::fmt::Write;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use floodq_common::puzzle::{RandomBoards, RegionGraph};
use floodq_search::{Puzzle, Solver};

/// Sides and colors.
const SHAPES: [(usize, usize); 6] = [(60, 10), (100, 6), (100, 10), (100, 20), (100, 40), (512, 10)];
const SECONDS: [f64; 7] = [0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0];
const SEED: u64 = 2027;

/// The means over the boards of one shape.
#[derive(Default)]
struct Curve {
    name: String,
    /// At each of `SECONDS`, unless some board had no solution yet.
    lengths: Vec<Option<f64>>,
    lower_bound: f64,
    greedy_length: f64,
    greedy_seconds: f64,
}

/// The moves of a game that always plays the color which leaves the least sum of squared distances to the flood.
fn greedy(graph: &RegionGraph) -> usize {
    let mut flood = vec![0];
    for moves in 0.. {
        // A move brings a region one step nearer just if a shortest path to it begins with that color.
        let (mut steps, mut first_colors) = (vec![u64::MAX; graph.region_count()], vec![0u64; graph.region_count()]);
        flood.iter().for_each(|&region| steps[region] = 0);
        let (mut queue, mut gains, mut visited) = (flood.clone(), vec![0; graph.color_count()], 0);
        while let Some(&region) = queue.get(visited) {
            visited += 1;
            for (color, gain) in gains.iter_mut().enumerate() {
                *gain += (first_colors[region] >> color & 1) * (2 * steps[region]).saturating_sub(1);
            }
            for next in graph.neighbors(region).iter().map(|&next| next as usize) {
                if steps[next] == u64::MAX {
                    steps[next] = steps[region] + 1;
                    queue.push(next);
                }
                if steps[next] == steps[region] + 1 {
                    first_colors[next] |=
                        if steps[next] == 1 { 1 << graph.colors()[next] } else { first_colors[region] };
                }
            }
        }
        let Some(best) = (0..gains.len()).filter(|&color| gains[color] > 0).max_by_key(|&color| gains[color]) else {
            return moves;
        };
        flood.extend(queue.into_iter().filter(|&region| steps[region] == 1 && first_colors[region] == 1 << best));
    }
    unreachable!("every move floods a region")
}

fn measure((side, colors): (usize, usize), count: usize) -> Curve {
    let name = format!("{side}x{side}, {colors} colors");
    let mut curve = Curve { name, lengths: vec![Some(0.0); SECONDS.len()], ..Curve::default() };
    let share = |value: usize| value as f64 / count as f64;
    for board in RandomBoards::new(side, side, colors, SEED).expect("the shape is valid").take(count) {
        let puzzle = Puzzle::new(&board).expect("a random board is valid");
        let began = Instant::now();
        curve.greedy_length += share(greedy(&RegionGraph::new(&puzzle)));
        curve.greedy_seconds += began.elapsed().as_secs_f64() / count as f64;

        let ((sender, receiver), began) = (mpsc::channel(), Instant::now());
        let solver = Solver::new().time_limit(Duration::from_secs_f64(SECONDS[SECONDS.len() - 1]));
        let solver = solver.on_progress(move |now| _ = sender.send((began.elapsed().as_secs_f64(), now.length)));
        curve.lower_bound += share(solver.solve(&puzzle).expect("the board has fixed rules").lower_bound);
        let reports: Vec<(f64, usize)> = receiver.try_iter().collect();
        for (mean, seconds) in curve.lengths.iter_mut().zip(SECONDS) {
            let known = reports.iter().rfind(|&&(time, _)| time <= seconds);
            *mean = mean.zip(known).map(|(mean, &(_, length))| mean + share(length));
        }
    }
    curve
}

/// One panel for each curve, with time on a logarithmic axis.
fn plot(curves: &[Curve]) -> Result<String, std::fmt::Error> {
    let height = 200 * curves.len().div_ceil(3);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 840 {height}' font-family='sans-serif' font-size='11'>\n\
         <title>Moves against time</title><rect width='840' height='{height}' fill='white'/>\n"
    );
    for (index, curve) in curves.iter().enumerate() {
        let best = curve.lengths.iter().flatten().copied().fold(curve.greedy_length, f64::min).floor();
        let worst = (curve.greedy_length * 1.04).ceil();
        let x = |seconds: f64| 40.0 + 72.0 * (seconds.clamp(0.01, 10.0).log10() + 2.0);
        let y = |length: f64| 160.0 - 125.0 * (length - best) / (worst - best);
        writeln!(svg, "<g transform='translate({},{})'>", index % 3 * 280, index / 3 * 200)?;
        writeln!(svg, "<text x='40' y='20' font-weight='bold'>{}: moves</text>", curve.name)?;
        writeln!(svg, "<path d='M40 30V168H256' fill='none' stroke='#888'/>")?;
        for seconds in SECONDS.into_iter().step_by(2) {
            writeln!(svg, "<text x='{:.0}' y='182' text-anchor='middle'>{seconds} s</text>", x(seconds))?;
        }
        for length in [best, ((best + worst) / 2.0).round(), worst] {
            writeln!(svg, "<text x='35' y='{:.0}' text-anchor='end'>{length}</text>", y(length) + 4.0)?;
        }
        let points = SECONDS.into_iter().zip(&curve.lengths).filter_map(|(seconds, &length)| {
            length.filter(|&length| length <= worst).map(|length| format!("{:.0},{:.0}", x(seconds), y(length)))
        });
        let points = Vec::from_iter(points).join(" ");
        writeln!(svg, "<polyline points='{points}' fill='none' stroke='#0969da' stroke-width='2'/>")?;
        writeln!(svg, "<text x='256' y='130' text-anchor='end' fill='#0969da'>floodq</text>")?;
        let (left, top) = (x(curve.greedy_seconds), y(curve.greedy_length));
        writeln!(svg, "<circle cx='{left:.0}' cy='{top:.0}' r='3' fill='#bc4c00'/>")?;
        writeln!(svg, "<path d='M{left:.0} {top:.0}H256' stroke='#bc4c00' stroke-dasharray='3'/>")?;
        writeln!(
            svg,
            "<text x='256' y='{:.0}' text-anchor='end' fill='#bc4c00'>one-move greedy</text></g>",
            top - 6.0
        )?;
    }
    Ok(svg + "</svg>\n")
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let count = arguments.next().map_or(Ok(3), |count| count.parse())?;
    println!("| Board | Greedy | {} | Lower bound |", SECONDS.map(|seconds| format!("{seconds} s")).join(" | "));
    println!("{}|", "|---".repeat(SECONDS.len() + 3));
    let curves = SHAPES.map(|shape| {
        let curve = measure(shape, count);
        let lengths = curve.lengths.iter().map(|length| length.map_or(String::new(), |length| format!("{length:.1}")));
        let greedy = format!("{:.1} in {:.2} s", curve.greedy_length, curve.greedy_seconds);
        println!("| {} | {greedy} | {} | {:.1} |", curve.name, Vec::from_iter(lengths).join(" | "), curve.lower_bound);
        curve
    });
    if let Some(path) = arguments.next() {
        std::fs::write(path, plot(&curves)?)?;
    }
    Ok(())
}
