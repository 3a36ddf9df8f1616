from stackroom.planner.mcts import Tree


class Words:
    """States are strings of letters, worth what the table says."""

    def __init__(self, rewards, key=str):
        self.rewards = rewards
        self.key = key
        self.applied = []

    def actions(self, state):
        return iter("abc" if len(state) < 3 else "")

    def apply(self, state, action):
        self.applied.append(state + action)
        return state + action

    def reward(self, state):
        return self.rewards.get(state, 0.0)


def grown(problem, rounds, exploration=0.2):
    tree = Tree(problem, "", exploration)
    for _ in range(rounds):
        tree.grow()
    return tree, {node.state: node for node in tree.graph}


def test_a_misleading_branch_is_tried_first_and_then_abandoned():
    problem = Words({"a": 0.6, "b": 0.45, "ba": 0.7, "baa": 1.0})
    _, nodes = grown(problem, 9)
    assert problem.applied.index("aa") < problem.applied.index("ba")
    assert "baa" in nodes
    assert nodes["b"].value > nodes["a"].value
    assert "ac" not in nodes


def test_rewards_are_backed_up_to_the_root():
    tree, nodes = grown(Words({"a": 0.6, "b": 0.2, "aa": 0.9}), 3)
    assert set(nodes) == {"", "a", "b", "aa"}
    assert (nodes["a"].visits, nodes["a"].value) == (2, 0.75)
    assert (tree.root.visits, round(tree.root.total, 6)) == (3, 1.7)


def test_exploration_spreads_the_visits():
    rewards = {a + b + c: 0.5 for a in "a" for b in ["", *"abc"] for c in ["", *"abc"]}
    _, greedy = grown(Words(rewards), 10, exploration=0.01)
    _, curious = grown(Words(rewards), 10, exploration=5)
    assert greedy["a"].visits > curious["a"].visits


def test_routes_to_the_same_state_share_a_node_and_the_search_ends():
    tree, nodes = grown(Words({}, key=lambda state: "".join(sorted(state))), 200)
    assert tree.root.spent
    assert len(nodes) == 1 + 3 + 6 + 10
    assert max(tree.graph.in_degree(node) for node in tree.graph) == 3
