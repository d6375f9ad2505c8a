//! Times the guards' rounds.

use slotmap::SecondaryMap;
use wary_core::agent::{AgentSignal, Event};

use super::{MAX_STEPS, Preview};

/// The steps that a guard with no route is watched for.
const POST_STEPS: usize = 400;

/// Plays until every guard has made a round, and returns the steps of the longest. A random route never ends one.
pub(super) fn longest_round(preview: &mut Preview) -> usize {
    let keys: Vec<_> = preview.bodies().keys().collect();
    let (walkers, posted): (Vec<_>, Vec<_>) =
        keys.into_iter().partition(|&key| preview.simulation.agent(key).config().route.is_some());
    let mut unfinished: SecondaryMap<_, _> = walkers.into_iter().map(|key| (key, Vec::new())).collect();
    let mut longest = if posted.is_empty() { 1 } else { POST_STEPS };
    for step in 0..MAX_STEPS {
        if unfinished.is_empty() {
            return longest;
        }
        for (key, event) in preview.step() {
            let (Event::Signal(AgentSignal::StopReached(stop)), Some(stops)) = (event, unfinished.get_mut(key)) else {
                continue;
            };
            stops.push((stop, step));
            // A round ends when its first two stops repeat. One stop alone also repeats half-way along a ping-pong route.
            if let [(first, _), (second, start), .., (last_but_one, _), (last, _)] = stops[..]
                && (first, second) == (last_but_one, last)
            {
                longest = longest.max(step - start);
                unfinished.remove(key);
            }
        }
    }
    MAX_STEPS
}
