//! One query being answered, a little in each tick.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::sync::Arc;

use glam::Vec3;

use super::definition::Mode;
use super::measure::MAX_OFF_MESH;
use super::{ContextPoint, Measure, Pattern, Query, QueryDebugInfo, QueryEnvironment, QueryResult};
use crate::base::Random;
use crate::base::geometry::flat_distance;
use crate::behavior::Operand;
use crate::behavior::tree::ScriptNode;
use crate::blackboard::Key;
use crate::save::{Persist, Reader, Writer, schema};

/// A random pick is made from at most this many of the near-best.
const MAX_FINALISTS: usize = 8;
/// A script test is run for at most this many places in a tick.
const SCRIPT_BATCH: usize = 64;
/// Generating this many places costs as much as projecting one onto the ground.
const PLACES_PER_SAMPLE: u32 = 8;

/// The state of a job after one tick's work.
pub(crate) enum JobProgress {
    Unfinished,
    NeedsScript(Arc<ScriptNode>, Vec<Vec3>),
    Done(Vec<QueryResult>),
    TooManySamples,
}

#[derive(Clone, Copy, Debug)]
struct Candidate {
    /// Its score is an upper bound until every test has run.
    place: QueryResult,
    /// Whether it has been projected onto the ground. Most places never need to be.
    is_projected: bool,
    /// How many tests it has passed.
    passed: usize,
    tie_breaker: u32,
}

impl Ord for Candidate {
    fn cmp(&self, other: &Self) -> Ordering {
        self.place
            .score
            .total_cmp(&other.place.score)
            .then((self.passed, self.tie_breaker).cmp(&(other.passed, other.tie_breaker)))
    }
}

impl PartialOrd for Candidate {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Candidate {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Candidate {}

#[derive(Clone, Debug)]
pub(crate) struct QueryJob {
    query: Arc<Query>,
    random: Random,
    /// The generator's contexts and radius, until it has run.
    source: Option<([ContextPoint; 2], f32)>,
    /// For each test, its contexts and its range.
    settings: Vec<([ContextPoint; 2], [f32; 2])>,
    open: BinaryHeap<Candidate>,
    scripting: Vec<Candidate>,
    finalists: Vec<QueryResult>,
    /// Collected only while the agent is being debugged.
    pub debug_info: Option<QueryDebugInfo>,
}

impl QueryJob {
    pub fn save(&self, writer: &mut Writer) -> schema::QueryJob {
        let Self { random, source, settings, open, scripting, finalists, query: _, debug_info: _ } = self;
        schema::QueryJob {
            random: random.save(writer),
            source: source.save(writer),
            settings: settings.save(writer),
            open: open.save(writer),
            scripting: scripting.save(writer),
            finalists: finalists.save(writer),
        }
    }

    /// None if the saved job is not one of this query, or was waiting for a script.
    pub fn load(saved: &schema::QueryJob, query: Arc<Query>, reader: &Reader) -> Option<Self> {
        let tests = query.tests.len();
        let job = Self {
            query,
            random: Persist::load(&saved.random, reader)?,
            source: Persist::load(&saved.source, reader)?,
            settings: Persist::load(&saved.settings, reader)?,
            open: Persist::load(&saved.open, reader)?,
            scripting: Vec::new(),
            finalists: Persist::load(&saved.finalists, reader)?,
            debug_info: None,
        };
        let fits = |it: &Candidate| it.passed <= tests && (it.is_projected || it.passed == 0);
        (job.settings.len() == tests && saved.scripting.is_empty() && job.open.iter().all(fits)).then_some(job)
    }

    /// Takes the contexts and parameters as they are now. None if a context is not known.
    pub fn new(
        query: Arc<Query>,
        context_point: impl Fn(Key) -> Option<ContextPoint>,
        number: impl Fn(&Operand) -> f32,
        random: Random,
    ) -> Option<Self> {
        let generator = &query.generator;
        let toward = if let Pattern::Rings { toward, .. } = generator.pattern { toward } else { generator.centre };
        let source =
            Some(([context_point(generator.centre)?, context_point(toward)?], number(&generator.radius).max(0.0)));
        let settings = query.tests.iter().map(|test| {
            let other = if let Measure::Direction(other) = test.measure { other } else { test.context };
            let range = test.range.as_ref().map_or([0.0, 1.0], |range| range.each_ref().map(&number));
            Some(([context_point(test.context)?, context_point(other)?], range))
        });
        let settings = settings.collect::<Option<_>>()?;
        let (open, scripting, finalists) = Default::default();
        Some(Self { query, random, source, settings, open, scripting, finalists, debug_info: None })
    }

    /// Takes a script's values for the places that it was asked about.
    pub fn take_script_values(&mut self, values: &[f32]) {
        for (candidate, &value) in std::mem::take(&mut self.scripting).into_iter().zip(values) {
            self.keep_or_reject(candidate.place.position, self.scored(candidate, value));
        }
    }

    /// Works until the environment's counts of work or rays reach these limits.
    pub fn advance(&mut self, environment: &mut QueryEnvironment, [max_work, max_rays]: [u32; 2]) -> JobProgress {
        let query = self.query.clone();
        if let Some((contexts, radius)) = self.source.take() {
            for (test, ([context, _], _)) in query.tests.iter().zip(&mut self.settings) {
                if matches!(test.measure, Measure::PathLength) {
                    context.ground = environment.path_start(context.ground);
                }
            }
            match query.generator.pattern.places(contexts, radius, environment, &mut self.random) {
                Some(places) => {
                    environment.work += places.len() as u32 / PLACES_PER_SAMPLE;
                    self.open =
                        places.into_iter().zip(0..).map(|(place, index)| self.new_candidate(place, index)).collect();
                }
                None => return JobProgress::TooManySamples,
            }
        }
        if query.mode != Mode::All {
            // Others may have claimed these since the last turn, and then the search must go on.
            self.finalists.retain(|place| !(environment.is_claimed)(place.position, query.claim_radius));
        }
        while environment.work < max_work && environment.rays < max_rays {
            if let Some(asking) = self.ask_script() {
                return asking;
            }
            let Some(candidate) = self.open.pop().filter(|best| self.can_qualify(best)) else { return self.finish() };
            match query.tests.get(candidate.passed).map(|test| &test.measure) {
                _ if !candidate.is_projected => self.project(candidate, environment),
                None if (environment.is_claimed)(candidate.place.position, query.claim_radius) => environment.work += 1,
                None => self.finalists.push(candidate.place),
                Some(Measure::Script(_)) => self.scripting.push(candidate),
                Some(_) => {
                    let Some(value) = self.measure(&candidate, environment) else {
                        self.open.push(candidate);
                        break;
                    };
                    self.keep_or_reject(candidate.place.position, self.scored(candidate, value));
                }
            }
        }
        JobProgress::Unfinished
    }

    fn new_candidate(&mut self, place: QueryResult, index: u32) -> Candidate {
        let tie_breaker = if self.query.mode == Mode::NearBest { self.random.below(1 << 24) as u32 } else { index };
        self.with_upper_bound(Candidate { place, is_projected: false, passed: 0, tie_breaker })
    }

    /// Projects a place onto the ground, and runs the cheapest tests.
    fn project(&mut self, mut candidate: Candidate, environment: &mut QueryEnvironment) {
        if self.query.generator.pattern.needs_projection() {
            let Some(ground) = environment.ground(candidate.place.position) else { return };
            candidate.place.position = ground;
        }
        let mut cheap = self.query.tests.iter().take_while(|test| test.measure.rank() == 0);
        let scored = cheap
            .try_fold(self.with_upper_bound(Candidate { is_projected: true, ..candidate }), |candidate, _| {
                self.scored(candidate, self.measure(&candidate, environment)?)
            });
        self.keep_or_reject(candidate.place.position, scored);
    }

    /// Puts a candidate back in the open list, unless a test has rejected it.
    fn keep_or_reject(&mut self, position: Vec3, scored: Option<Candidate>) {
        match (scored, &mut self.debug_info) {
            (Some(candidate), _) => self.open.push(candidate),
            (None, Some(debug_info)) => debug_info.failed.push(position),
            (None, None) => {}
        }
    }

    /// Sets a candidate's score to its upper bound.
    fn with_upper_bound(&self, mut candidate: Candidate) -> Candidate {
        candidate.place.score = (0..self.settings.len()).map(|test| self.max_score(test, &candidate)).sum();
        candidate
    }

    /// The most that a test can add to a place's score.
    fn max_score(&self, test: usize, Candidate { place, is_projected, .. }: &Candidate) -> f32 {
        let ([context, _], range) = &self.settings[test];
        // A path ends on the mesh, which may be short of a node or of a place that is not on the ground yet.
        let slack = 0.01 + if *is_projected && place.object.is_none() { 0.0 } else { MAX_OFF_MESH[0] };
        self.query.tests[test].max_score(|| flat_distance(context.ground, place.position) - slack, *range)
    }

    fn measure(&self, candidate: &Candidate, environment: &mut QueryEnvironment) -> Option<f32> {
        let (contexts, [_, max]) = self.settings[candidate.passed];
        environment.measure(&self.query.tests[candidate.passed].measure, candidate.place.position, contexts, max)
    }

    fn scored(&self, mut candidate: Candidate, value: f32) -> Option<Candidate> {
        let test = &self.query.tests[candidate.passed];
        let score = test.score(value, self.settings[candidate.passed].1)?;
        candidate.place.score -= self.max_score(candidate.passed, &candidate) - score;
        candidate.passed += 1;
        Some(candidate)
    }

    /// Whether a candidate could still be among the results.
    fn can_qualify(&self, candidate: &Candidate) -> bool {
        self.finalists.first().is_none_or(|best| match self.query.mode {
            Mode::Best => false,
            Mode::All => true,
            Mode::NearBest => {
                self.finalists.len() < MAX_FINALISTS && candidate.place.score >= best.score - self.query.tolerance
            }
        })
    }

    /// Places wait for a script until there is a batch, or until the next needs their scores to be ranked.
    fn ask_script(&self) -> Option<JobProgress> {
        let stage = self.scripting.first()?.passed;
        let Measure::Script(script) = &self.query.tests[stage].measure else { return None };
        let is_script = |next: &Candidate| {
            self.query.tests.get(next.passed).is_none_or(|test| matches!(test.measure, Measure::Script(_)))
        };
        let may_wait =
            self.open.peek().is_some_and(|next| self.can_qualify(next) && (next.passed == stage || !is_script(next)));
        let places = || self.scripting.iter().map(|candidate| candidate.place.position).collect();
        (self.scripting.len() == SCRIPT_BATCH || !may_wait).then(|| JobProgress::NeedsScript(script.clone(), places()))
    }

    fn finish(&mut self) -> JobProgress {
        let is_drawn = self.query.mode == Mode::NearBest && !self.finalists.is_empty();
        if is_drawn {
            let drawn = self.random.below(self.finalists.len());
            self.finalists.swap(0, drawn);
        }
        if let Some(debug_info) = &mut self.debug_info {
            debug_info.passed.extend(self.finalists.iter().map(|place| (place.position, place.score)));
            debug_info.skipped.extend(self.open.iter().map(|candidate| candidate.place.position));
        }
        self.finalists.truncate(if is_drawn { 1 } else { usize::MAX });
        JobProgress::Done(std::mem::take(&mut self.finalists))
    }
}

crate::save::persist! {

    Candidate as QueryCandidate { place, is_projected, passed, tie_breaker }
}
