//! The limits on one tick's work, and how the kinds of work share them.

/// A budget that has left work waiting in every tick for this many seconds is reported.
const REPORTED_AFTER: f32 = 5.0;

/// The most work that one tick does. They are counts, so that results never depend on a clock.
#[derive(Clone, Copy, Debug)]
pub struct Budgets {
    /// Rays, of which each kind of [`Work`] has a share. A look that has begun is finished.
    pub rays: u32,
    /// Noises that are carried to an ear. One that needs a long search counts as several.
    pub listeners: u32,
    /// Paths. A long search counts as several, and a path from the engine as many.
    pub paths: u32,
    /// Work on queries, in places put on the mesh. A ray counts as three, and a path as more.
    pub samples: u32,
}

impl Default for Budgets {
    fn default() -> Self {
        Self { rays: 2048, listeners: 48, paths: 128, samples: 1024 }
    }
}

impl Budgets {
    /// The rays that a kind of work may cast in a tick, whatever the others do. Sight also has any that are left.
    pub(crate) fn rays_for(&self, work: Work) -> u32 {
        let thirty_seconds = match work {
            Work::Sight => 13,
            Work::Queries => 8,
            Work::Light => 4,
            Work::Searches => 3,
            Work::Evidence | Work::Injuries => 2,
            Work::Hearing | Work::Paths => 0,
        };
        (u64::from(self.rays) * thirty_seconds).div_ceil(32) as u32
    }
}

/// A kind of work that waits when its budget is spent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// Looks, with their lines of fire.
    Sight,
    /// Measuring the light on targets.
    Light,
    /// Showing evidence to agents.
    Evidence,
    /// Showing agents that someone has been hurt.
    Injuries,
    /// Searchers' looks.
    Searches,
    /// Environment queries.
    Queries,
    /// Carrying noises to ears.
    Hearing,
    /// Finding paths.
    Paths,
}

impl Work {
    const ALL: [Self; 8] = [
        Self::Sight,
        Self::Light,
        Self::Evidence,
        Self::Injuries,
        Self::Searches,
        Self::Queries,
        Self::Hearing,
        Self::Paths,
    ];
}

/// For how many seconds in a row each kind of work has been left waiting.
#[derive(Debug, Default)]
pub(crate) struct Backlogs([f32; Work::ALL.len()]);

impl Backlogs {
    /// Takes the kinds that a tick has left waiting, and lists those that have now waited for too long.
    pub fn update(&mut self, waiting: &[Work], delta: f32, overloaded: &mut Vec<Work>) {
        for (seconds, work) in self.0.iter_mut().zip(Work::ALL) {
            let before = std::mem::replace(seconds, if waiting.contains(&work) { *seconds + delta } else { 0.0 });
            if before < REPORTED_AFTER && *seconds >= REPORTED_AFTER {
                overloaded.push(work);
            }
        }
    }
}
