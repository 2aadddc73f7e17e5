//! Measures the static page in Chromium: its size, its solver against the native one, and a screenshot's answer.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use clap::Parser;
use floodq_browser::Options;
use floodq_browser::devtools::{Browser, Session};
use floodq_common::puzzle::RandomBoards;
use floodq_common::{Board, Job, Lattice, Outcome, Status};
use floodq_solver::Solver;
use floodq_tests::{FileServer, chromium, repository};
use serde_json::{Value, json};

/// Measures the static page in Chromium. Build it first, with page/build-static.
#[derive(Parser)]
struct Arguments {
    /// The page's folder [default: target/page]
    #[arg(long)]
    page: Option<PathBuf>,
    /// How many boards of each kind to solve
    #[arg(long, default_value_t = 20)]
    boards: usize,
    /// Screenshots to answer [default: examples/pictures/kami2.jpg]
    pictures: Vec<PathBuf>,
}

#[tokio::main]
async fn main() -> Result<()> {
    let Arguments { page: folder, boards, mut pictures } = Arguments::parse();
    let folder = folder.unwrap_or_else(|| repository("target/page"));
    ensure!(folder.join("floodq/floodq.wasm").is_file(), "{} has no page: run page/build-static", folder.display());
    println!("Size, each file gzipped: {:.2} MB", gzipped_size(&folder)? as f64 / 1e6);

    let files = FileServer::new(folder);
    let options = Options { browser: Some(chromium()), ..Options::default() };
    let browser = Browser::launch(&options, &["--no-proxy-server"]).await?;
    let page = browser.new_page().await?.with_timeout(Duration::from_secs(600));

    if pictures.is_empty() {
        pictures.push(repository("examples/pictures/kami2.jpg"));
    }
    for picture in &pictures {
        page.goto("about:blank").await?;
        page.goto(&files.url("")).await?;
        println!("{}: {}", picture.display(), answer_screenshot(&page, picture).await?);
    }
    let random = |size, colors| RandomBoards::new(size, size, colors, 1);
    let kami = |mut board: Board| {
        board.lattice = Some(Lattice::Triangles);
        board
    };
    compare(&page, "18x18, 6 colors", random(18, 6)?.take(boards * 5).collect()).await?;
    compare(&page, "24x24, 6 colors", random(24, 6)?.take(boards).collect()).await?;
    compare(&page, "10x10 triangles, 4 colors, free", random(10, 4)?.take(boards).map(kami).collect()).await?;
    browser.close().await;
    Ok(())
}

fn gzipped_size(path: &Path) -> Result<usize> {
    if path.is_dir() {
        return path.read_dir()?.map(|entry| gzipped_size(&entry?.path())).sum();
    }
    let zipped = Command::new("gzip").arg("--stdout").arg(path).output().context("gzip is missing")?;
    ensure!(zipped.status.success(), "gzip could not read {}", path.display());
    Ok(zipped.stdout.len())
}

async fn evaluate(page: &Session, body: &str) -> Result<Value> {
    Ok(page.evaluate(&format!("(async () => {{ {body} }})()")).await?)
}

/// The time from pasting a picture into a page that has just loaded to its first answer.
async fn answer_screenshot(page: &Session, picture: &Path) -> Result<String> {
    let bytes = BASE64_STANDARD.encode(std::fs::read(picture).with_context(|| picture.display().to_string())?);
    let script = format!(
        "const shows = (id) => document.getElementById(id).checkVisibility();
         const until = async (id) => {{ while (!shows(id)) await new Promise((resume) => setTimeout(resume, 5)) }};
         await until('start');
         const clipboardData = new DataTransfer();
         clipboardData.items.add(new File([Uint8Array.from(atob('{bytes}'), (byte) => byte.charCodeAt(0))], 'picture'));
         const began = performance.now();
         document.dispatchEvent(new ClipboardEvent('paste', {{clipboardData}}));
         await until('workspace');
         const read = performance.now() - began;
         document.getElementById('tab-solution').click();
         await until('verdict');
         const [length, verdict] = ['length', 'verdict'].map((id) => document.getElementById(id).textContent);
         const answered = performance.now() - began;
         return `read in ${{read.toFixed()}} ms, answered in ${{answered.toFixed()}} ms (${{length}} moves, ${{verdict}})`"
    );
    Ok(evaluate(page, &script).await?.as_str().unwrap_or_default().into())
}

/// Solves the same boards on one thread of each. The page's time includes its messages to and from the worker.
async fn compare(page: &Session, name: &str, boards: Vec<Board>) -> Result<()> {
    let jobs: Vec<Job> = boards.into_iter().map(Job::new).collect();
    let began = Instant::now();
    let native: Vec<Outcome> = jobs.iter().map(|job| Solver::new().run(job.clone())).collect();
    let native_seconds = began.elapsed().as_secs_f64();
    ensure!(native.iter().all(|outcome| outcome.status == Status::Optimal), "{name}: a board was not proven");
    let script = format!(
        "const {{solve}} = await import('./floodq/browser.js');
         const [began, answers] = [performance.now(), []];
         for (const job of {}) answers.push(await solve(job));
         return [(performance.now() - began) / 1000, answers.map(({{status, length}}) => [status, length])]",
        json!(jobs)
    );
    let (seconds, answers): (f64, Vec<(Status, Option<usize>)>) =
        serde_json::from_value(evaluate(page, &script).await?)?;
    ensure!(native.iter().map(|outcome| (outcome.status, outcome.length)).eq(answers), "{name}: the answers differ");
    let ratio = seconds / native_seconds;
    println!(
        "{} boards of {name}: {native_seconds:.3} s native, {seconds:.3} s in Chromium, {ratio:.2} times",
        jobs.len()
    );
    Ok(())
}
