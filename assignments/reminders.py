"""The rules that an assignment can print in the box at the top of its sheet."""

from .sheet import Rule

REMINDERS = {
    "forward": Rule(name="Weighted sum", text="Multiply each input by the weight on its line, then add them up."),
    "bias": Rule(name="Bias", text="If the node has a bias, add it to the weighted sum."),
    "relu": Rule(name="ReLU", text="Last of all, a negative sum becomes 0. A positive sum stays as it is."),
    "output-error": Rule(name="Output error", text="prediction − target"),
    "middle-error": Rule(
        name="Middle error", text="For each node it feeds, take that node's error × the weight between them. Add these."
    ),
    "inactive": Rule(name="Inactive node", text="A node that ReLU holds at 0 gets error 0, whatever arrives."),
    "adjustment": Rule(name="Adjustment", text="incoming value × error × learning rate"),
    "new-weight": Rule(name="New weight", text="weight − adjustment"),
    "cross-entropy": Rule(name="Cross-entropy", text="−ln(the probability given to the true answer)"),
    "mean-squared-error": Rule(
        name="Mean squared error", text="Square each error (prediction − target), then take the mean."
    ),
    "epoch": Rule(name="Epoch", text="One trip through all the training examples, learning from them."),
    "mean-miss": Rule(
        name="Mean miss",
        text="A miss is an error without its minus sign. Add the misses, and divide by how many.",
    ),
}
