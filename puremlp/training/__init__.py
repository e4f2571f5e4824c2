"""From a learner's rows and labels to a trained, saved model."""
