//! Measures the static page in Chromium: its size, its solver against the native one, and a screenshot's answer.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use chromiumoxide::cdp::js_protocol::runtime::EvaluateParams;
use chromiumoxide::{Browser, BrowserConfig, Page};
use clap::Parser;
use floodq_common::puzzle::RandomBoards;
use floodq_common::{Board, Job, Lattice, Outcome, Status};
use floodq_solver::Solver;
use floodq_tests::{FileServer, PATIENCE, chromium, repository, wait_for_async};
use futures_util::StreamExt;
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
    ensure!(folder.join("floodq.wasm").is_file(), "{} has no page: run page/build-static", folder.display());
    println!("Size, each file gzipped: {:.2} MB", gzipped_size(&folder)? as f64 / 1e6);

    let (files, profile) = (FileServer::new(folder), tempfile::tempdir()?);
    let mut config = BrowserConfig::builder()
        .chrome_executable(chromium())
        .user_data_dir(profile.path())
        .request_timeout(PATIENCE)
        .args(["disable-gpu", "disable-component-update", "no-proxy-server"]);
    if profile.path().metadata()?.uid() == 0 {
        config = config.no_sandbox();
    }
    let (mut browser, handler) = Browser::launch(config.build().map_err(|cause| anyhow!(cause))?).await?;
    tokio::spawn(handler.for_each(async |_| ()));
    let page = wait_for_async("a tab", async || browser.new_page("about:blank").await.ok()).await;

    if pictures.is_empty() {
        pictures.push(repository("examples/pictures/kami2.jpg"));
    }
    for picture in &pictures {
        page.goto("about:blank").await?.goto(files.url("")).await?;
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
    browser.close().await?;
    browser.wait().await?;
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

async fn evaluate(page: &Page, body: &str) -> Result<Value> {
    let call = EvaluateParams::builder().expression(format!("(async () => {{ {body} }})()")).await_promise(true);
    let result = page.evaluate_expression(call.return_by_value(true).build().map_err(|cause| anyhow!(cause))?).await?;
    Ok(result.value().cloned().unwrap_or_default())
}

/// The time from pasting a picture into a page that has just loaded, through a tap on Solve, to its first answer.
async fn answer_screenshot(page: &Page, picture: &Path) -> Result<String> {
    let bytes = BASE64_STANDARD.encode(std::fs::read(picture).with_context(|| picture.display().to_string())?);
    let script = format!(
        "const shows = (id) => document.getElementById(id).checkVisibility();
         const until = async (id) => {{ while (!shows(id)) await new Promise((resume) => setTimeout(resume, 5)) }};
         await until('start');
         const clipboardData = new DataTransfer();
         clipboardData.items.add(new File([Uint8Array.from(atob('{bytes}'), (byte) => byte.charCodeAt(0))], 'picture'));
         const began = performance.now();
         document.dispatchEvent(new ClipboardEvent('paste', {{clipboardData}}));
         await until('edit');
         const read = performance.now() - began;
         document.getElementById('edit-solve').click();
         await until('verdict');
         const [length, verdict] = ['length', 'verdict'].map((id) => document.getElementById(id).textContent);
         const answered = performance.now() - began;
         return `read in ${{read.toFixed()}} ms, answered in ${{answered.toFixed()}} ms (${{length}} moves, ${{verdict}})`"
    );
    Ok(evaluate(page, &script).await?.as_str().unwrap_or_default().into())
}

/// Solves the same boards on one thread of each. The page's time includes its messages to and from the worker.
async fn compare(page: &Page, name: &str, boards: Vec<Board>) -> Result<()> {
    let jobs: Vec<Job> = boards.into_iter().map(Job::new).collect();
    let began = Instant::now();
    let native: Vec<Outcome> = jobs.iter().map(|job| Solver::new().run(job.clone())).collect();
    let native_seconds = began.elapsed().as_secs_f64();
    ensure!(native.iter().all(|outcome| outcome.status == Status::Optimal), "{name}: a board was not proven");
    let script = format!(
        "const {{run}} = await import('./page/js/backend/engine.js');
         const [began, answers] = [performance.now(), []];
         for (const job of {}) answers.push(await run({{call: 'solve', job}}));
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
