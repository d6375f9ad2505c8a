//! One query being answered, a little in each tick.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::sync::Arc;

use glam::Vec3;

use super::definition::Mode;
use super::measure::REACH;
use super::{Ballot, Found, Measure, Pattern, Query, Spot, Survey};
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
/// Making this many places costs as much as putting one on the ground.
const PLACES_PER_SAMPLE: u32 = 8;

/// What a turn of work has come to.
pub(crate) enum Progress {
    Unfinished,
    NeedsScript(Arc<ScriptNode>, Vec<Vec3>),
    Done(Vec<Found>),
    TooManySamples,
}

#[derive(Clone, Copy, Debug)]
struct Candidate {
    /// Its score is the highest that it could yet come to.
    place: Found,
    /// Whether it has been put on the ground. Most places never need to be.
    is_admitted: bool,
    /// How many tests it has passed.
    passed: usize,
    lot: u32,
}

impl Ord for Candidate {
    fn cmp(&self, other: &Self) -> Ordering {
        self.place.score.total_cmp(&other.place.score).then((self.passed, self.lot).cmp(&(other.passed, other.lot)))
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
pub(crate) struct Job {
    query: Arc<Query>,
    random: Random,
    /// The generator's contexts and radius, until it has run.
    source: Option<([Spot; 2], f32)>,
    /// For each test, its contexts and its range.
    settings: Vec<([Spot; 2], [f32; 2])>,
    open: BinaryHeap<Candidate>,
    scripting: Vec<Candidate>,
    finalists: Vec<Found>,
    /// For a debugger.
    pub ballot: Option<Ballot>,
}

impl Job {
    pub fn save(&self, writer: &mut Writer) -> schema::QueryJob {
        let Self { random, source, settings, open, scripting, finalists, query: _, ballot: _ } = self;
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
            ballot: None,
        };
        let fits = |it: &Candidate| it.passed <= tests && (it.is_admitted || it.passed == 0);
        (job.settings.len() == tests && saved.scripting.is_empty() && job.open.iter().all(fits)).then_some(job)
    }

    /// Takes the contexts and parameters as they are now. None if a context is not known.
    pub fn new(
        query: Arc<Query>,
        spot: impl Fn(Key) -> Option<Spot>,
        number: impl Fn(&Operand) -> f32,
        random: Random,
    ) -> Option<Self> {
        let generator = &query.generator;
        let toward = if let Pattern::Rings { toward, .. } = generator.pattern { toward } else { generator.centre };
        let source = Some(([spot(generator.centre)?, spot(toward)?], number(&generator.radius).max(0.0)));
        let settings = query.tests.iter().map(|test| {
            let other = if let Measure::Direction(other) = test.measure { other } else { test.context };
            let range = test.range.as_ref().map_or([0.0, 1.0], |range| range.each_ref().map(&number));
            Some(([spot(test.context)?, spot(other)?], range))
        });
        let settings = settings.collect::<Option<_>>()?;
        let (open, scripting, finalists) = Default::default();
        Some(Self { query, random, source, settings, open, scripting, finalists, ballot: None })
    }

    /// Takes a script's values for the places that it was asked about.
    pub fn take_scripted(&mut self, values: &[f32]) {
        for (candidate, &value) in std::mem::take(&mut self.scripting).into_iter().zip(values) {
            self.go_on(candidate.place.position, self.judged(candidate, value));
        }
    }

    /// Works until the survey has spent this much work, or this many rays.
    pub fn advance(&mut self, survey: &mut Survey, [most_work, most_rays]: [u32; 2]) -> Progress {
        let query = self.query.clone();
        if let Some((contexts, radius)) = self.source.take() {
            for (test, ([context, _], _)) in query.tests.iter().zip(&mut self.settings) {
                if matches!(test.measure, Measure::PathLength) {
                    context.ground = survey.footing(context.ground);
                }
            }
            match query.generator.pattern.places(contexts, radius, survey, &mut self.random) {
                Some(places) => {
                    survey.work += places.len() as u32 / PLACES_PER_SAMPLE;
                    self.open = places.into_iter().zip(0..).map(|(place, index)| self.enlist(place, index)).collect();
                }
                None => return Progress::TooManySamples,
            }
        }
        if query.mode != Mode::All {
            // Others may have claimed these since the last turn, and then the search must go on.
            self.finalists.retain(|place| !(survey.is_claimed)(place.position, query.claim_radius));
        }
        while survey.work < most_work && survey.rays < most_rays {
            if let Some(asking) = self.ask_script() {
                return asking;
            }
            let Some(candidate) = self.open.pop().filter(|best| self.wants(best)) else { return self.finish() };
            match query.tests.get(candidate.passed).map(|test| &test.measure) {
                _ if !candidate.is_admitted => self.admit(candidate, survey),
                None if (survey.is_claimed)(candidate.place.position, query.claim_radius) => survey.work += 1,
                None => self.finalists.push(candidate.place),
                Some(Measure::Script(_)) => self.scripting.push(candidate),
                Some(_) => {
                    let Some(value) = self.measure(&candidate, survey) else {
                        self.open.push(candidate);
                        break;
                    };
                    self.go_on(candidate.place.position, self.judged(candidate, value));
                }
            }
        }
        Progress::Unfinished
    }

    fn enlist(&mut self, place: Found, index: u32) -> Candidate {
        let lot = if self.query.mode == Mode::NearBest { self.random.below(1 << 24) as u32 } else { index };
        self.hopeful(Candidate { place, is_admitted: false, passed: 0, lot })
    }

    /// Puts a place on the ground, and runs the tests that cost next to nothing.
    fn admit(&mut self, mut candidate: Candidate, survey: &mut Survey) {
        if self.query.generator.pattern.floats() {
            let Some(ground) = survey.ground(candidate.place.position) else { return };
            candidate.place.position = ground;
        }
        let mut cheap = self.query.tests.iter().take_while(|test| test.measure.rank() == 0);
        let judged = cheap.try_fold(self.hopeful(Candidate { is_admitted: true, ..candidate }), |candidate, _| {
            self.judged(candidate, self.measure(&candidate, survey)?)
        });
        self.go_on(candidate.place.position, judged);
    }

    /// Keeps a place in the running, unless a test has ruled it out.
    fn go_on(&mut self, position: Vec3, judged: Option<Candidate>) {
        match (judged, &mut self.ballot) {
            (Some(candidate), _) => self.open.push(candidate),
            (None, Some(ballot)) => ballot.failed.push(position),
            (None, None) => {}
        }
    }

    /// With the highest score that it could have.
    fn hopeful(&self, mut candidate: Candidate) -> Candidate {
        candidate.place.score = (0..self.settings.len()).map(|test| self.most(test, &candidate)).sum();
        candidate
    }

    /// The most that a test can add to a place's score.
    fn most(&self, test: usize, Candidate { place, is_admitted, .. }: &Candidate) -> f32 {
        let ([context, _], range) = &self.settings[test];
        // A path ends on the mesh, which may be short of a node or of a place that is not on the ground yet.
        let slack = 0.01 + if *is_admitted && place.object.is_none() { 0.0 } else { REACH[0] };
        self.query.tests[test].most(|| flat_distance(context.ground, place.position) - slack, *range)
    }

    fn measure(&self, candidate: &Candidate, survey: &mut Survey) -> Option<f32> {
        let (contexts, [_, most]) = self.settings[candidate.passed];
        survey.measure(&self.query.tests[candidate.passed].measure, candidate.place.position, contexts, most)
    }

    fn judged(&self, mut candidate: Candidate, value: f32) -> Option<Candidate> {
        let test = &self.query.tests[candidate.passed];
        let score = test.judge(value, self.settings[candidate.passed].1)?;
        candidate.place.score -= self.most(candidate.passed, &candidate) - score;
        candidate.passed += 1;
        Some(candidate)
    }

    /// Whether the best of the rest could still be in the answer.
    fn wants(&self, candidate: &Candidate) -> bool {
        self.finalists.first().is_none_or(|best| match self.query.mode {
            Mode::Best => false,
            Mode::All => true,
            Mode::NearBest => {
                self.finalists.len() < MAX_FINALISTS && candidate.place.score >= best.score - self.query.tolerance
            }
        })
    }

    /// Places wait for a script until there is a batch, or until the next needs their scores to be ranked.
    fn ask_script(&self) -> Option<Progress> {
        let stage = self.scripting.first()?.passed;
        let Measure::Script(script) = &self.query.tests[stage].measure else { return None };
        let is_script = |next: &Candidate| {
            self.query.tests.get(next.passed).is_none_or(|test| matches!(test.measure, Measure::Script(_)))
        };
        let may_wait =
            self.open.peek().is_some_and(|next| self.wants(next) && (next.passed == stage || !is_script(next)));
        let places = || self.scripting.iter().map(|candidate| candidate.place.position).collect();
        (self.scripting.len() == SCRIPT_BATCH || !may_wait).then(|| Progress::NeedsScript(script.clone(), places()))
    }

    fn finish(&mut self) -> Progress {
        let is_drawn = self.query.mode == Mode::NearBest && !self.finalists.is_empty();
        if is_drawn {
            let drawn = self.random.below(self.finalists.len());
            self.finalists.swap(0, drawn);
        }
        if let Some(ballot) = &mut self.ballot {
            ballot.passed.extend(self.finalists.iter().map(|place| (place.position, place.score)));
            ballot.skipped.extend(self.open.iter().map(|candidate| candidate.place.position));
        }
        self.finalists.truncate(if is_drawn { 1 } else { usize::MAX });
        Progress::Done(std::mem::take(&mut self.finalists))
    }
}

crate::save::persist! {

    Candidate as QueryCandidate { place, is_admitted, passed, lot }
}
