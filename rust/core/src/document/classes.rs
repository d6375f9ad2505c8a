//! Every class that trees, plans and charts are made of, with its fields, defaults and help.
//! The RON reader, the compiler and the engine's resources all work from this one list.

/// Hands the list of classes to the macro `$then`, each as `Name: Role { field: Type = default; }`.
///
/// A class is `Name` in RON and `WaryName` in the engine. A released default can never change.
#[macro_export]
macro_rules! document_classes {
    ($then:ident) => {
        $crate::with_common_fields! { $then
            composites {
                /// Runs its children in order until one fails. It succeeds if all do.
                Sequence {}
                /// Runs its children in order until one succeeds. It fails if all do.
                Selector {}
                /// A sequence that starts from its first child in every tick, and aborts a later child that was running.
                ReactiveSequence {}
                /// A selector that starts from its first child in every tick, and aborts a later child that was running.
                ReactiveSelector {}
                /// A sequence that shuffles its children each time it starts.
                RandomSequence {
                    /// For each child, how likely it is to come early. A missing weight is 1, and 0 leaves the child out.
                    weights: Numbers = ();
                }
                /// A selector that shuffles its children each time it starts.
                RandomSelector {
                    /// For each child, how likely it is to come early. A missing weight is 1, and 0 leaves the child out.
                    weights: Numbers = ();
                }
                /// Runs all its children at once. When it ends, it aborts those still running.
                Parallel {
                    /// It succeeds when this many children have, and fails when that can no longer happen. 0 is all.
                    required_successes: Count = 0;
                }
                /// Runs its first child, and repeats the others beside it. It ends when and as the first does.
                Background {}
            }
            decorators {
                /// Fails for a time after its child has ended, however that ended.
                Cooldown {
                    /// How long.
                    duration: Seconds = 1.0;
                    /// A key to read `duration` from.
                    duration_key: NumberKey = "";
                }
                /// Aborts its child and fails when time is up.
                TimeLimit {
                    /// How long the child may run.
                    duration: Seconds = 1.0;
                    /// A key to read `duration` from.
                    duration_key: NumberKey = "";
                }
                /// Waits, and then runs its child.
                Delay {
                    /// How long.
                    duration: Seconds = 1.0;
                    /// A key to read `duration` from.
                    duration_key: NumberKey = "";
                }
                /// Runs its child again each time it succeeds, and fails when it fails.
                Repeat {
                    /// It succeeds after this many runs. 0 is never.
                    count: Count = 0;
                    /// A key to read `count` from.
                    count_key: NumberKey = "";
                }
                /// Runs its child again each time it fails, and succeeds when it succeeds.
                Retry {
                    /// It fails after this many runs. 0 is never.
                    count: Count = 0;
                    /// A key to read `count` from.
                    count_key: NumberKey = "";
                }
                /// Fails once its child has been started a number of times.
                RunLimit {
                    /// How many.
                    count: Count = 1;
                    /// A key to read `count` from.
                    count_key: NumberKey = "";
                }
                /// Runs its child by chance, and fails otherwise.
                Chance {
                    /// From 0 to 1.
                    probability: Share = 0.5;
                    /// A key to read `probability` from.
                    probability_key: NumberKey = "";
                }
                /// Succeeds when its child fails, and fails when it succeeds.
                Invert {}
                /// Ends with a set result when its child ends, or at once if it has none.
                ForceResult {
                    /// Whether that is success or failure.
                    succeeds: Switch = true;
                }
                /// Aborts its child and starts it again whenever a key changes.
                RestartOnChange {
                    /// The key.
                    key: AnyKey = "";
                }
                /// Runs its child once for each item of an array, and fails as soon as the child does.
                ForEach {
                    /// The key that holds the array.
                    array_key: AnyKey = "";
                    /// The key that each item is put in.
                    item_key: AnyKey = "";
                }
                /// Extend it with a script to make a decorator. Each agent runs its own copy.
                Decorator {}
            }
            conditions {
                /// Compares a key.
                KeyCondition {
                    /// The key.
                    key: AnyKey = "";
                    /// How. Null, false, 0 and an empty string are not true.
                    comparison: Comparison = 0;
                    /// What it is compared with.
                    value: Literal = ();
                    /// A key to read `value` from.
                    value_key: AnyKey = "";
                }
                /// Whether the agent has a target.
                HasTarget {}
                /// Whether the agent's target is in sight.
                CanSee {}
                /// Whether the meter is at or above the profile's `suspicious_threshold`.
                IsSuspicious {}
                /// Whether the body is further from its route or post than the profile's `leash_range`.
                OutsideLeash {}
                /// Whether a place is near the body. A range below arm's length counts as arm's length.
                InRange {
                    /// The key that holds a position or a node.
                    key: PlaceKey = "target_location";
                    /// How near.
                    distance: Metres = 2.0;
                    /// A key to read `distance` from.
                    distance_key: NumberKey = "";
                    /// Multiplies the distance.
                    factor: Factor = 1.0;
                }
                /// Whether a Godot `Expression` is true. It runs on the body, and may use `agent` and the keys listed.
                Expression {
                    /// Such as `ammo > 0 and is_on_floor()`.
                    expression: Text = "";
                    /// The keys that it uses, by their names.
                    keys: Names = ();
                }
                /// Extend it with a script to make a condition. Each agent runs its own copy.
                Condition {}
            }
            tasks {
                /// Succeeds after a time.
                Wait {
                    /// How long.
                    duration: Seconds = 1.0;
                    /// A key to read `duration` from.
                    duration_key: NumberKey = "";
                    /// The most that is added at random.
                    extra: Seconds = 0.0;
                }
                /// Never ends, and costs nothing.
                Stay {}
                /// Follows a path to a place, even as that changes. It fails if it does not arrive.
                MoveTo {
                    /// The key that holds a position or a node.
                    key: PlaceKey = "target_location";
                    /// How near is near enough. Above 0, it is at least arm's length.
                    distance: Metres = 0.0;
                    /// A key to read `distance` from.
                    distance_key: NumberKey = "";
                    /// How fast. 0 is the state's own speed.
                    speed: Speed = 0.0;
                    /// A key to read `speed` from.
                    speed_key: NumberKey = "";
                }
                /// Goes straight to a place, with no path. It fails if it does not arrive.
                MoveDirectly {
                    /// The key that holds a position or a node.
                    key: PlaceKey = "target_location";
                    /// How near is near enough. Above 0, it is at least arm's length.
                    distance: Metres = 0.0;
                    /// A key to read `distance` from.
                    distance_key: NumberKey = "";
                    /// How fast. 0 is the state's own speed.
                    speed: Speed = 0.0;
                    /// A key to read `speed` from.
                    speed_key: NumberKey = "";
                }
                /// Turns the body to a place, and succeeds.
                Face {
                    /// The key that holds a position or a node.
                    key: PlaceKey = "target_location";
                }
                /// Looks left, right and ahead again, and succeeds.
                LookAround {
                    /// How long that takes.
                    duration: Seconds = 3.0;
                    /// A key to read `duration` from.
                    duration_key: NumberKey = "";
                }
                /// Walks the agent's route. It fails when there is none, or it is finished.
                Patrol {}
                /// Goes to the agent's post, turns as it stood there, and succeeds.
                GoToPost {}
                /// Goes from place to place round a centre, looking about, and succeeds when time is up.
                SearchArea {
                    /// The key that holds the centre.
                    key: PlaceKey = "stimulus_location";
                    /// How long.
                    duration: Seconds = 10.0;
                    /// A key to read `duration` from.
                    duration_key: NumberKey = "";
                    /// How far from the centre.
                    radius: Metres = 8.0;
                    /// A key to read `radius` from.
                    radius_key: NumberKey = "";
                }
                /// Goes directly away from a place. It fails if it cannot get the whole way.
                RunAway {
                    /// The key that holds a position or a node.
                    key: PlaceKey = "stimulus_location";
                    /// How far.
                    distance: Metres = 15.0;
                    /// A key to read `distance` from.
                    distance_key: NumberKey = "";
                }
                /// Calls the agent's allies, and succeeds.
                CallReinforcements {}
                /// Has the agent emit `attack_requested`. It fails with no target.
                RequestAttack {}
                /// Writes a key. It fails if the key does not take the value.
                SetKey {
                    /// The key.
                    key: AnyKey = "";
                    /// What to write.
                    value: Literal = ();
                    /// A key to read `value` from.
                    value_key: AnyKey = "";
                    /// Whether to add the value to the number that is there.
                    adds: Switch = false;
                }
                /// Sends an event to the state chart, and succeeds.
                SendEvent {
                    /// Its name.
                    event: Name = "";
                }
                /// Calls a method of a node, and succeeds.
                CallMethod {
                    /// The node, from the body.
                    node: Path = ".";
                    /// A key to read the node from.
                    node_key: ObjectKey = "";
                    /// The method.
                    method: Name = "";
                    /// Its first arguments.
                    arguments: Literals = ();
                    /// Keys whose values follow those.
                    argument_keys: Names = ();
                    /// A key for what it returns.
                    result_key: AnyKey = "";
                }
                /// Sets a property of a node, and succeeds.
                SetProperty {
                    /// The node, from the body.
                    node: Path = ".";
                    /// A key to read the node from.
                    node_key: ObjectKey = "";
                    /// The property, or a part of one such as `position:y`.
                    property: Name = "";
                    /// What to set it to.
                    value: Literal = ();
                    /// A key to read `value` from.
                    value_key: AnyKey = "";
                }
                /// Emits a signal of a node, and succeeds.
                EmitSignal {
                    /// The node, from the body.
                    node: Path = ".";
                    /// A key to read the node from.
                    node_key: ObjectKey = "";
                    /// The signal.
                    signal_name: Name = "";
                    /// Its first arguments.
                    arguments: Literals = ();
                    /// Keys whose values follow those.
                    argument_keys: Names = ();
                }
                /// Starts an animation, and succeeds.
                PlayAnimation {
                    /// The `AnimationPlayer`, from the body. With none, the first that has the animation.
                    node: Path = "";
                    /// The animation.
                    animation: Name = "";
                    /// A key to read `animation` from.
                    animation_key: AnyKey = "";
                    /// Whether to succeed only once it is no longer playing.
                    waits: Switch = false;
                }
                /// Succeeds once an animation is no longer playing.
                AwaitAnimation {
                    /// The `AnimationPlayer`, from the body. With none, the first that has the animation.
                    node: Path = "";
                    /// The animation.
                    animation: Name = "";
                    /// A key to read `animation` from.
                    animation_key: AnyKey = "";
                }
                /// Prints a line, and succeeds.
                Log {
                    /// The line. A key's name in braces, such as `{alert_level}`, stands for its value.
                    message: Text = "";
                }
                /// Runs another tree, and ends as that does.
                Subtree {
                    /// The tree.
                    tree: TreeFile = ();
                    /// A key to read the tree from. When it changes, the old tree is aborted and the new one starts.
                    tree_key: AnyKey = "";
                    /// Values for keys of that tree. Each such key is private to this node, and set when it starts.
                    parameters: Values = ();
                    /// For keys of that tree, the names of the keys here that they stand for.
                    bindings: Values = ();
                }
                /// Extend it with a script to make a task. Each agent runs its own copy.
                Task {}
            }
            services {
                /// Keeps keys up to date with the target.
                TrackTarget {
                    /// A key for the distance to where the target is believed to be, or null with no target.
                    distance_key: NumberKey = "target_distance";
                    /// A key for whether the target is in sight.
                    in_sight_key: SwitchKey = "";
                }
                /// Keeps a key true while the target is in sight and within a distance.
                AttackRange {
                    /// The key.
                    key: SwitchKey = "in_attack_range";
                    /// How near.
                    distance: Metres = 2.0;
                    /// A key to read `distance` from.
                    distance_key: NumberKey = "";
                }
                /// Keeps a key true while the agent's `health_ratio` is below a threshold.
                LowHealth {
                    /// The key.
                    key: SwitchKey = "low_health";
                    /// From 0 to 1.
                    threshold: Share = 0.3;
                    /// A key to read `threshold` from.
                    threshold_key: NumberKey = "";
                }
                /// Extend it with a script to make a service. Each agent runs its own copy.
                Service {}
            }
            others {
                /// A behaviour tree. Any number of agents share one. Run it from a profile, a state or a `WaryTreeRunner`.
                Tree: Tree {
                    /// The node that it starts from.
                    root: Node = ();
                    /// The keys that it uses. Their types are checked before it runs.
                    plan: PlanFile = ();
                }
                /// Declares a blackboard's keys.
                BlackboardPlan: Plan {
                    /// The keys.
                    keys: Keys = ();
                }
                /// One key of a `WaryBlackboardPlan`.
                Key: Key {
                    /// Its name.
                    name: Name = "";
                    /// What it may hold, besides null.
                    value_type: ValueType = 0;
                    /// What it starts with.
                    value: Literal = ();
                    /// Whether all blackboards of the same `squad` share its value.
                    shared: Switch = false;
                }
                /// States nested under the eight, the transitions between them all, and their trees.
                StateChart: Chart {
                    /// New states, and any of the eight that should have another tree or services.
                    states: States = ();
                    /// The first of these that applies is taken.
                    transitions: Transitions = ();
                    /// These run in every state but `disabled`.
                    services: Services = ();
                    /// Whether the stock transitions follow these.
                    stock_transitions: Switch = true;
                }
                /// A state of a `WaryStateChart`.
                State: State {
                    /// One of the eight, such as `idle`, or a new name.
                    name: Name = "";
                    /// For a new state, the state that it is nested under.
                    parent: Name = "";
                    /// What it does. With none, its parent's tree, or the stock one.
                    tree: TreeFile = ();
                    /// These run in it, and in the states nested under it.
                    services: Services = ();
                }
                /// A transition of a `WaryStateChart`. It is taken when all that it names is so.
                Transition: Transition {
                    /// The states that it leaves, and those nested under them. With none, all but `disabled`.
                    from: Names = ();
                    /// The state that it enters. `rest` is `patrol` with a route, and `idle` without.
                    to: Name = "";
                    /// An event that must have just been sent.
                    event: Name = "";
                    /// Built-in facts that must hold, such as `behaviour_done` or `sees_target`.
                    when: Names = ();
                    /// Built-in facts that must not.
                    unless: Names = ();
                    /// A condition that must be true.
                    condition: Check = ();
                }
            }
        }
    };
}

/// Adds to each class the fields that all of its kind have.
#[doc(hidden)]
#[macro_export]
macro_rules! with_common_fields {
    ($then:ident
        composites { $($(#[$($a_doc:tt)+])+ $a:ident { $($a_field:tt)* })+ }
        decorators { $($(#[$($b_doc:tt)+])+ $b:ident { $($b_field:tt)* })+ }
        conditions { $($(#[$($c_doc:tt)+])+ $c:ident { $($c_field:tt)* })+ }
        tasks { $($(#[$($d_doc:tt)+])+ $d:ident { $($d_field:tt)* })+ }
        services { $($(#[$($e_doc:tt)+])+ $e:ident { $($e_field:tt)* })+ }
        others { $($others:tt)+ }
    ) => {
        $then! {
            $($(#[$($a_doc)+])+ $a: Composite {
                $($a_field)*
                /// These run while this node does.
                services: Services = ();
                /// The nodes that it runs.
                children: Nodes = ();
            })+
            $($(#[$($b_doc)+])+ $b: Decorator {
                $($b_field)*
                /// These run while this node does.
                services: Services = ();
                /// The node that it runs.
                child: Node = ();
            })+
            $($(#[$($c_doc)+])+ $c: Condition {
                $($c_field)*
                /// Whether to turn the answer round.
                negate: Switch = false;
                /// What it does when its answer changes while the tree runs: a `Wary.ABORT_` constant.
                abort: Abort = 0;
                /// These run while this node does.
                services: Services = ();
                /// The node that it runs if it is true. With none, it succeeds if true. If false, it fails.
                child: Node = ();
            })+
            $($(#[$($d_doc)+])+ $d: Task {
                $($d_field)*
                /// These run while this node does.
                services: Services = ();
            })+
            $($(#[$($e_doc)+])+ $e: Service {
                $($e_field)*
                /// The time between runs. It also runs when its node starts.
                interval: Seconds = 0.25;
                /// The most by which each interval is longer or shorter, at random.
                jitter: Seconds = 0.05;
            })+
            $($others)+
        }
    };
}
