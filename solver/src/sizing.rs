//! How many threads to run and how much memory each gets, from the options and the container's limits.

use std::path::Path;

use floodq_search::Solver;

/// With less than this a thread, a worker starts fewer threads than it has cores.
const LEAST_SHARE: u64 = 64 << 20;
const LARGEST_DEFAULT_CACHE: u64 = 32 << 20;

/// What the process may use.
#[derive(Clone, Copy, Debug)]
pub struct Machine {
    pub cores: usize,
    pub memory: Option<u64>,
    pub container_memory: Option<u64>,
}

impl Machine {
    pub fn this() -> Self {
        Self {
            // This already honors a cgroup's CPU quota and the affinity mask.
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            memory: read("/proc/meminfo").and_then(|text| total_memory(&text)),
            container_memory: read("/proc/self/cgroup").and_then(|text| cgroup_limit("/sys/fs/cgroup".as_ref(), &text)),
        }
    }

    /// What is left after room for messages, the allocator and, outside a container, other programs.
    fn spare_memory(&self) -> Option<u64> {
        match self.container_memory.filter(|&limit| self.memory.is_none_or(|memory| limit < memory)) {
            Some(limit) => Some(limit / 4 * 3),
            None => self.memory.map(|memory| memory / 2),
        }
    }
}

fn read(path: impl AsRef<Path>) -> Option<String> {
    std::fs::read_to_string(path).ok()
}

fn total_memory(meminfo: &str) -> Option<u64> {
    let kibibytes = meminfo.lines().find_map(|line| line.strip_prefix("MemTotal:"))?.trim().strip_suffix(" kB")?;
    kibibytes.parse::<u64>().ok()?.checked_mul(1024)
}

/// The tightest limit on the cgroups in `membership` and their ancestors, in either version of cgroups.
fn cgroup_limit(root: &Path, membership: &str) -> Option<u64> {
    let groups = membership.lines().filter_map(|line| match line.split_once(':')?.1.split_once(':')? {
        ("", group) => Some((root.to_path_buf(), group, "memory.max")),
        ("memory", group) => Some((root.join("memory"), group, "memory.limit_in_bytes")),
        _ => None,
    });
    let files = groups.flat_map(|(mount, group, file)| {
        Path::new(group.trim_start_matches('/')).ancestors().map(move |group| mount.join(group).join(file))
    });
    files.filter_map(|file| read(file)?.trim().parse().ok()).min()
}

/// The worker's threads and memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sizing {
    pub threads: usize,
    pub memory: u64,
    pub cache: u64,
}

impl Sizing {
    /// Fills in what the options leave open.
    pub fn new(machine: Machine, threads: Option<usize>, memory: Option<u64>, cache: Option<u64>) -> Self {
        let memory = memory.or(machine.spare_memory()).unwrap_or(Solver::DEFAULT_MEMORY_LIMIT);
        let cache = cache.unwrap_or((memory / 16).min(LARGEST_DEFAULT_CACHE)).min(memory / 2);
        let affordable = ((memory - cache) / LEAST_SHARE).saturating_sub(1).clamp(1, machine.cores as u64);
        Self { threads: threads.unwrap_or(affordable as usize), memory, cache }
    }

    /// The most that one search may hold. A suspect's process gets a share too.
    pub fn share(&self) -> u64 {
        (self.memory - self.cache) / (self.threads as u64 + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_cgroup_limit_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("pod/memory.max", "1000\n"),
            ("pod/worker/memory.max", "max\n"),
            ("pod/small/memory.max", "10\n"),
            ("memory/memory.limit_in_bytes", "500\n"),
        ] {
            let file = root.path().join(file);
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, limit).unwrap();
        }
        let memberships = ["0::/pod/worker\n", "0::/pod/small\n", "0::/\n", "5:cpu:/pod\n4:memory:/docker/unseen\n"];
        assert_eq!(memberships.map(|text| cgroup_limit(root.path(), text)), [Some(1000), Some(10), None, Some(500)]);
    }

    #[test]
    fn a_small_container_gets_fewer_threads_and_stays_inside_its_limit() {
        let memory = total_memory("MemTotal:       67108864 kB\nMemFree: 1 kB\n");
        let sized = |container_memory| Sizing::new(Machine { cores: 16, memory, container_memory }, None, None, None);
        assert_eq!(sized(None), Sizing { threads: 16, memory: 32 << 30, cache: 32 << 20 });
        assert_eq!(sized(Some(i64::MAX as u64)), sized(None));
        assert_eq!(sized(Some(512 << 20)), Sizing { threads: 4, memory: 384 << 20, cache: 24 << 20 });
        assert_eq!(sized(Some(512 << 20)).share(), 72 << 20);
        assert_eq!(sized(Some(32 << 20)).threads, 1);
    }
}
