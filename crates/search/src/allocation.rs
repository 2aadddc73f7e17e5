//! Large lists that go back to the system when they are dropped.
//!
//! glibc keeps freed blocks of up to 32 MiB for later, in a separate heap for each thread. A search frees many such
//! blocks and then asks for larger ones, so the process would hold twice what the search does. The settings that stop
//! this apply to the whole process, which a library must leave alone. But a request past 32 MiB always gets pages of its
//! own, and keeps them apart from the heaps when it shrinks or grows.

/// More than glibc ever takes from a heap.
const OWN_PAGES: usize = 33 << 20;
/// Smaller lists leave only small gaps.
const LARGE: usize = 64 << 10;

/// Where large lists go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Pages {
    /// The allocator decides. That is faster, since it can use freed memory again.
    #[default]
    Shared,
    /// Each has pages of its own.
    Own,
}

impl Pages {
    /// The choice for a search that holds `held` bytes and may hold `limit`.
    pub fn for_use(held: usize, limit: usize) -> Self {
        if cfg!(target_env = "gnu") && held > limit / 16 { Self::Own } else { Self::Shared }
    }

    /// An empty list with room for `capacity` items.
    pub fn list<T>(self, capacity: usize) -> Vec<T> {
        let mut list = Vec::new();
        if self == Self::Own && (LARGE..OWN_PAGES).contains(&(capacity * size_of::<T>())) {
            // Pages that are never written cost nothing.
            list.reserve_exact(OWN_PAGES / size_of::<T>());
            list.shrink_to(capacity);
        }
        list.reserve_exact(capacity);
        list
    }

    /// A list of `count` copies of `item`.
    pub fn filled<T: Clone>(self, item: T, count: usize) -> Vec<T> {
        let mut list = self.list(count);
        list.resize(count, item);
        list
    }

    /// A list of `count` zeros. The system clears a very large one page by page, as it is used.
    pub fn zeros(self, count: usize) -> Vec<u64> {
        if count < OWN_PAGES / 8 { self.filled(0, count) } else { vec![0; count] }
    }
}

#[cfg(all(test, target_env = "gnu"))]
mod tests {
    use super::Pages;

    #[test]
    fn a_large_list_stays_out_of_the_heaps_that_keep_freed_memory() {
        // Freeing a block teaches glibc to take all smaller ones from a heap.
        drop(std::hint::black_box(vec![1u8; 8 << 20]));
        let pages = Pages::for_use(50 << 20, 100 << 20);
        let lists: Vec<Vec<u8>> = (1..9).map(|step| pages.filled(1, step * 100_001)).collect();
        // A block with pages of its own begins at a page, with a header of two words.
        assert!(lists.iter().all(|list| list.as_ptr().addr() % 4096 == 2 * size_of::<usize>()));
        assert!(lists.iter().all(|list| list.capacity() == list.len()));
    }
}
