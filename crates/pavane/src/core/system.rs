//! The memory that this process may still take.

use std::fs;
use std::path::Path;

/// The least of what the machine, the process's cgroups and its resource limits leave.
pub(super) fn free_memory() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let machine = Some(system.available_memory()).filter(|&free| free > 0);
    let membership = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let groups = free_in_cgroups(Path::new("/sys/fs/cgroup"), &membership);
    [machine, groups, free_under_rlimits()].into_iter().flatten().min()
}

/// The limit of every group above the process binds too, and sysinfo reads only the root's.
/// `membership` has a line `number:controllers:path` for each hierarchy; version 2 names no controller.
fn free_in_cgroups(mount: &Path, membership: &str) -> Option<u64> {
    let mut rooms = Vec::new();
    for line in membership.lines() {
        let mut fields = line.splitn(3, ':').skip(1);
        let (Some(controllers), Some(path)) = (fields.next(), fields.next()) else { continue };
        let (root, limits, usage): (_, &[&str], _) = if controllers.is_empty() {
            (mount.to_path_buf(), &["memory.max", "memory.high"], "anon")
        } else if controllers.split(',').any(|controller| controller == "memory") {
            (mount.join(controllers), &["memory.limit_in_bytes"], "total_rss")
        } else {
            continue;
        };
        for group in Path::new(path.trim_start_matches('/')).ancestors() {
            let read = |file: &str| fs::read_to_string(root.join(group).join(file)).unwrap_or_default();
            // The kernel drops cached files to make room, so only anonymous memory counts as used.
            let used = number_after(&read("memory.stat"), usage).unwrap_or(0);
            let limits = limits.iter().filter_map(|file| read(file).trim().parse::<u64>().ok());
            rooms.extend(limits.map(|limit| limit.saturating_sub(used)));
        }
    }
    rooms.into_iter().min()
}

#[cfg(unix)]
fn free_under_rlimits() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    let room = |(resource, key)| {
        let limit = getrlimit(resource).current?;
        let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
        Some(limit.saturating_sub(1024 * number_after(&status, key).unwrap_or(0)))
    };
    [(Resource::As, "VmSize:"), (Resource::Data, "VmData:")].into_iter().filter_map(room).min()
}

#[cfg(not(unix))]
fn free_under_rlimits() -> Option<u64> {
    None
}

fn number_after(text: &str, key: &str) -> Option<u64> {
    text.split_whitespace().skip_while(|&word| word != key).nth(1)?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_group_above_the_process_binds() {
        let mount = tempfile::tempdir().unwrap();
        for (path, text) in [
            ("slurm/memory.max", "9000\n"),
            ("slurm/job/memory.max", "5000\n"),
            ("slurm/job/memory.stat", "anon 1000\nfile 3500\n"),
            ("slurm/job/step/memory.max", "max\n"),
            ("other/memory.max", "10\n"),
            ("memory/old/memory.limit_in_bytes", "700\n"),
            ("memory/old/memory.stat", "rss 50\ntotal_rss 200\n"),
        ] {
            let path = mount.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        assert_eq!(free_in_cgroups(mount.path(), "0::/slurm/job/step\n"), Some(4000));
        assert_eq!(free_in_cgroups(mount.path(), "5:cpu:/other\n4:memory:/old/task\n0::/\n"), Some(500));
        assert_eq!(free_in_cgroups(mount.path(), "0::/\n"), None);
    }
}
