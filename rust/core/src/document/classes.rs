//! Every class that trees, plans, charts and queries are made of, with its fields, defaults and help.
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
                /// Fails for a time after its child has ended, unless that failed in the tick that it started.
                Cooldown {
                    /// How long.
                    duration: Seconds = 1.0;
                    /// A key to read `duration` from.
                    duration_key: NumberKey = "";
                    /// Whether the time counts from when the child started instead.
                    from_start: Switch = false;
                }
                /// Holds one of the target's `attack_tokens` while its child runs, and fails if none is free.
                AttackToken {}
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
                /// Whether the agent should walk over to what it noticed: not if a squadmate does, or it is wise to the trick.
                MayInvestigate {}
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
                    /// A key that holds a place to keep facing on the way.
                    face_key: PlaceKey = "";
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
                    /// A key that holds a place to keep facing on the way.
                    face_key: PlaceKey = "";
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
                /// Searches round a centre together with any squadmates who do, and succeeds when time is up.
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
                /// Swings at the target, once it has an attack token. It fails if the target is out of reach at the blow.
                MeleeAttack {
                    /// The blow lands within a quarter more than this.
                    reach: Metres = 1.5;
                    /// A key to read `reach` from.
                    reach_key: NumberKey = "";
                    /// What `attack_requested` says that it is worth.
                    damage: Factor = 10.0;
                    /// A key to read `damage` from.
                    damage_key: NumberKey = "";
                    /// The time from its start to its blow. A marker named `hit` in the animation comes before this.
                    windup: Seconds = 0.3;
                    /// A key to read `windup` from.
                    windup_key: NumberKey = "";
                    /// How long it lasts with no animation.
                    duration: Seconds = 0.6;
                    /// A key to read `duration` from.
                    duration_key: NumberKey = "";
                    /// An animation of an `AnimationPlayer` on the body. The attack ends with it.
                    animation: Name = "";
                    /// A key to read `animation` from.
                    animation_key: AnyKey = "";
                }
                /// Shoots at where the target is believed to be, once it has an attack token.
                RangedAttack {
                    /// The full width of the cone that the shot goes somewhere in.
                    deviation: Angle = 4.0;
                    /// A key to read `deviation` from.
                    deviation_key: NumberKey = "";
                    /// What `attack_requested` says that it is worth.
                    damage: Factor = 10.0;
                    /// A key to read `damage` from.
                    damage_key: NumberKey = "";
                    /// The time from its start to its blow. A marker named `hit` in the animation comes before this.
                    windup: Seconds = 0.3;
                    /// A key to read `windup` from.
                    windup_key: NumberKey = "";
                    /// How long it lasts with no animation.
                    duration: Seconds = 0.6;
                    /// A key to read `duration` from.
                    duration_key: NumberKey = "";
                    /// An animation of an `AnimationPlayer` on the body. The attack ends with it.
                    animation: Name = "";
                    /// A key to read `animation` from.
                    animation_key: AnyKey = "";
                }
                /// Has the agent emit `heal_requested` bit by bit, and succeeds. A `WaryHealth` on the body takes it.
                Heal {
                    /// How much in all, as a share of full health.
                    amount: Share = 0.5;
                    /// A key to read `amount` from.
                    amount_key: NumberKey = "";
                    /// How long that takes.
                    duration: Seconds = 3.0;
                    /// A key to read `duration` from.
                    duration_key: NumberKey = "";
                }
                /// Runs a query, and puts the best place in a key. It fails if there is none.
                RunQuery {
                    /// The query.
                    query: QueryFile = ();
                    /// A key for the place.
                    result_key: PlaceKey = "destination";
                    /// A key for the node there, if the places are those of a group.
                    node_key: ObjectKey = "";
                }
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
                    /// Multiplies its speed. Below 0, it plays backward from its end.
                    speed: Signed = 1.0;
                    /// How long it takes to fade in. At 0, as the player says.
                    blend: Seconds = 0.0;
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
            generators {
                /// Places in a square grid that reaches `radius` to each side.
                GridGenerator {
                    /// The distance between them.
                    spacing: Metres = 1.0;
                }
                /// Places on a circle.
                RingGenerator {
                    /// How many.
                    count: Count = 16;
                }
                /// Places on several circles.
                DonutGenerator {
                    /// The radius of the smallest.
                    inner_radius: Metres = 2.0;
                    /// How many there are, evenly spaced.
                    rings: Count = 3;
                    /// How many places each has.
                    count: Count = 16;
                }
                /// Places on several arcs.
                ConeGenerator {
                    /// The radius of the smallest.
                    inner_radius: Metres = 2.0;
                    /// How many there are, evenly spaced.
                    rings: Count = 3;
                    /// How many places each has.
                    count: Count = 16;
                    /// The full width of the cone.
                    angle: Angle = 90.0;
                    /// What it points at, or if that is its centre, the way that the body faces: a `Wary.CONTEXT_` constant.
                    toward: Context = 0;
                    /// The key that holds a position or a node, if `toward` is Key.
                    toward_key: PlaceKey = "";
                }
                /// Random places that can be walked to from the centre without leaving the radius.
                RandomGenerator {
                    /// How many.
                    count: Count = 32;
                }
                /// The places of the nodes in a group, such as cover markers.
                GroupGenerator {
                    /// The group.
                    group: Name = "";
                }
            }
            tests {
                /// The straight distance from a context.
                DistanceTest {
                    /// From what: a `Wary.CONTEXT_` constant.
                    context: Context = 0;
                    /// The key that holds a position or a node, if `context` is Key.
                    context_key: PlaceKey = "";
                    /// The least value that passes. It scores 0.
                    minimum: Metres = 0.0;
                    /// A key to read `minimum` from.
                    minimum_key: NumberKey = "";
                    /// The greatest value that passes. It scores `weight`.
                    maximum: Metres = 30.0;
                    /// A key to read `maximum` from.
                    maximum_key: NumberKey = "";
                    /// Reshapes the score, from 0 at `minimum` to 1 at `maximum`. With none, a straight line.
                    curve: Curve = ();
                }
                /// The angle at a context, from 0 to 180, between the place and something else.
                DirectionTest {
                    /// Where the angle is: a `Wary.CONTEXT_` constant.
                    context: Context = 1;
                    /// The key that holds a position or a node, if `context` is Key.
                    context_key: PlaceKey = "";
                    /// What lies at 0°, or if that is the context, the body's heading: a `Wary.CONTEXT_` constant.
                    toward: Context = 0;
                    /// The key that holds a position or a node, if `toward` is Key.
                    toward_key: PlaceKey = "";
                    /// The least value that passes. It scores 0.
                    minimum: Angle = 0.0;
                    /// A key to read `minimum` from.
                    minimum_key: NumberKey = "";
                    /// The greatest value that passes. It scores `weight`.
                    maximum: Angle = 180.0;
                    /// A key to read `maximum` from.
                    maximum_key: NumberKey = "";
                    /// Reshapes the score, from 0 at `minimum` to 1 at `maximum`. With none, a straight line.
                    curve: Curve = ();
                }
                /// Whether the body, standing there, would be in sight of a context.
                SightTest {
                    /// Of what: a `Wary.CONTEXT_` constant.
                    context: Context = 1;
                    /// The key that holds a position or a node, if `context` is Key.
                    context_key: PlaceKey = "";
                    /// Whether it should be in plain view, or wholly hidden.
                    visible: Switch = true;
                    /// How high its head would be. 0 is its own eye height; give less for crouching.
                    height: Metres = 0.0;
                }
                /// The length of the path from a context. A place with no path is always ruled out.
                PathLengthTest {
                    /// From what: a `Wary.CONTEXT_` constant.
                    context: Context = 0;
                    /// The key that holds a position or a node, if `context` is Key.
                    context_key: PlaceKey = "";
                    /// The least value that passes. It scores 0.
                    minimum: Metres = 0.0;
                    /// A key to read `minimum` from.
                    minimum_key: NumberKey = "";
                    /// The greatest value that passes. It scores `weight`.
                    maximum: Metres = 40.0;
                    /// A key to read `maximum` from.
                    maximum_key: NumberKey = "";
                    /// Reshapes the score, from 0 at `minimum` to 1 at `maximum`. With none, a straight line.
                    curve: Curve = ();
                }
                /// Whether there is a path from a context. It costs far less than its length.
                ReachableTest {
                    /// From what: a `Wary.CONTEXT_` constant.
                    context: Context = 0;
                    /// The key that holds a position or a node, if `context` is Key.
                    context_key: PlaceKey = "";
                }
                /// The scene's light there at waist height, from 0 to 1.
                LightTest {
                    /// The least value that passes. It scores 0.
                    minimum: Share = 0.0;
                    /// A key to read `minimum` from.
                    minimum_key: NumberKey = "";
                    /// The greatest value that passes. It scores `weight`.
                    maximum: Share = 1.0;
                    /// A key to read `maximum` from.
                    maximum_key: NumberKey = "";
                    /// Reshapes the score, from 0 at `minimum` to 1 at `maximum`. With none, a straight line.
                    curve: Curve = ();
                }
                /// The distance to the nearest ally, or to a place that another has claimed. More than `maximum` passes too.
                SpacingTest {
                    /// The least value that passes. It scores 0.
                    minimum: Metres = 0.0;
                    /// A key to read `minimum` from.
                    minimum_key: NumberKey = "";
                    /// The greatest value that passes. It scores `weight`.
                    maximum: Metres = 4.0;
                    /// A key to read `maximum` from.
                    maximum_key: NumberKey = "";
                    /// Reshapes the score, from 0 at `minimum` to 1 at `maximum`. With none, a straight line.
                    curve: Curve = ();
                }
                /// Extend it with a script to make a test. Each agent runs its own copy.
                QueryTest {
                    /// The least value that passes. It scores 0.
                    minimum: Signed = 0.0;
                    /// A key to read `minimum` from.
                    minimum_key: NumberKey = "";
                    /// The greatest value that passes. It scores `weight`.
                    maximum: Signed = 1.0;
                    /// A key to read `maximum` from.
                    maximum_key: NumberKey = "";
                    /// Reshapes the score, from 0 at `minimum` to 1 at `maximum`. With none, a straight line.
                    curve: Curve = ();
                }
            }
            others {
                /// Finds places: it makes some, tests them, and picks. Run it with a `WaryRunQuery` or `run_query()`.
                Query: Query {
                    /// What makes the places. There may be up to 10,000.
                    generator: Generator = ();
                    /// What rules places out and scores them. They run cheapest first, whatever their order.
                    tests: Tests = ();
                    /// What it gives: a `Wary.QUERY_` constant.
                    mode: Mode = 0;
                    /// A score is near the best within this share of the tests' weights.
                    near_best_share: Share = 0.1;
                    /// The place that it gives is claimed, and it gives none this near to another agent's. 0 is neither.
                    claim_radius: Metres = 1.0;
                }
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
                    /// Built-in facts that must hold, such as `behavior_done` or `sees_target`.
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
        generators { $($(#[$($f_doc:tt)+])+ $f:ident { $($f_field:tt)* })+ }
        tests { $($(#[$($g_doc:tt)+])+ $g:ident { $($g_field:tt)* })+ }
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
            $($(#[$($f_doc)+])+ $f: Generator {
                /// The centre: a `Wary.CONTEXT_` constant.
                context: Context = 0;
                /// The key that holds a position or a node, if `context` is Key.
                context_key: PlaceKey = "";
                /// How far from the centre.
                radius: Metres = 8.0;
                /// A key to read `radius` from.
                radius_key: NumberKey = "";
                $($f_field)*
            })+
            $($(#[$($g_doc)+])+ $g: Test {
                /// Whether it rules places out, scores them, or both: a `Wary.TEST_` constant.
                purpose: Purpose = 0;
                $($g_field)*
                /// The most that it adds to a place's score. Below 0, it prefers low values.
                weight: Signed = 1.0;
            })+
            $($others)+
        }
    };
}
