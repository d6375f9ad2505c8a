//! A tree's running state, saved and given its tree again.

use std::sync::Arc;

use wary_core::agent::{Agent, AgentSignal, Event};
use wary_core::assets::{compile, stock_config};
use wary_core::behavior::tree::{Runner, ScriptCall, Status, Tree};
use wary_core::save::schema::TreeState;

use crate::rig::{Rig, tree};

fn compiled(root: &str) -> Arc<Tree<Agent>> {
    compile::tree(&tree(root)).unwrap()
}

/// Heals by half in 2 s, with an `interruption` after 0.75 s. Returns the total healed, and the calls of a service.
fn heal(interruption: impl Fn(&mut Runner<Agent>, &Arc<Tree<Agent>>)) -> (f32, Vec<ScriptCall>) {
    let tree =
        compiled(r#"Heal(amount: 0.5, duration: 2, services: [Service(script: "s", interval: 0.5, jitter: 0)])"#);
    let (mut rig, mut runner, mut total) = (Rig::with_guard(), Runner::default(), 0.0);
    for tick in 0..=16 {
        rig.run(1);
        assert_eq!(runner.tick(&tree, &mut rig) == Status::SUCCESS, tick == 16);
        while let Some(event) = rig.yard.simulation.next_event(rig.agent) {
            if let Event::Signal(AgentSignal::HealRequested(gain)) = event {
                total += gain;
            }
        }
        if tick == 6 {
            interruption(&mut runner, &tree);
        }
    }
    (total, rig.calls.iter().map(|&(.., call)| call).collect())
}

/// Rewrites a save as one from before `amount`, which has that number's bits in `step`.
fn move_amounts_into_steps(saved: &mut TreeState) {
    assert_eq!(Vec::from_iter(saved.slots.iter().map(|slot| slot.memory.amount)), [0.375, 0.5]);
    for slot in &mut saved.slots {
        slot.memory.step = std::mem::take(&mut slot.memory.amount).to_bits();
    }
}

#[test]
fn a_heal_and_a_service_go_on_from_a_save_whether_it_has_amounts_or_their_bits() {
    let unbroken = heal(|_, _| {});
    assert_eq!(unbroken, (0.5, [0.0, 0.5, 0.5, 0.5, 0.5].map(ScriptCall::Tick).to_vec()));
    for is_old in [false, true] {
        let loaded = heal(|runner, tree| {
            let mut saved = runner.to_saved();
            if is_old {
                move_amounts_into_steps(&mut saved);
            }
            *runner = Runner::from_saved(&saved);
            assert!(runner.reattach(Some(tree)));
        });
        assert_eq!(loaded, unbroken, "old: {is_old}");
    }
}

#[test]
fn a_save_fits_only_its_own_tree_with_each_sequence_at_its_own_child() {
    // In order, the root's children are nodes 1 and 4.
    let [own, other] = ["Sequence", "Selector"]
        .map(|class| compiled(&format!("{class}(children: [Selector(children: [Stay, Stay]), Stay])")));
    let mut runner = Runner::default();
    runner.tick(&own, &mut Agent::new(stock_config()));
    let fits = |tree: &Arc<Tree<Agent>>, step| {
        let mut saved = runner.to_saved();
        saved.slots[0].memory.step = step;
        let mut loaded = Runner::from_saved(&saved);
        let fits = loaded.reattach(Some(tree));
        assert_eq!(loaded.is_running(), fits);
        fits
    };
    assert_eq!(Vec::from_iter((0..7).filter(|&step| fits(&own, step))), [1, 4]);
    assert!(!fits(&other, 1));
}
