"""What lessons can ask about the perceptron and logistic regression."""

import math

import numpy as np
import pytest

from guiapp.model import Logistic, Perceptron
from guiapp.session.classify.facts import FACTS, PageReading
from guiapp.session.data.dataset import Dataset
from guiapp.session.data.points import Points
from guiapp.session.document import Document
from guiapp.session.paths import put


def facts(learner, step, *names):
    points = Points.of(np.array([[3.0, 3], [4, 3], [1, 1]]), np.array([True, True, False]), 0)
    document = put(Document(data=Dataset(points=points, validation_share=0.0)), "classify.learner", learner)
    reading = PageReading(put(document, "classify.run_step", step), document)
    return [FACTS[name].read(reading) for name in names]


def test_the_facts_are_those_of_the_step_on_show():
    names = "updates", "settled", "separable", "mistake_bound", "first_weight", "second_weight", "bias_weight"
    assert facts(Perceptron(standardise=False), 2, *names) == pytest.approx([2, 0, 1, 117, 2, 2, 0])
    assert facts(Perceptron(standardise=False), None, *names) == pytest.approx([7, 1, 1, 117, 1, 1, -3])
    assert facts(Logistic(), 0, "log_loss", "separable") == [pytest.approx(math.log(2)), None]
