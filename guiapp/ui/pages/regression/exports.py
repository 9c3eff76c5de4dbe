"""These are the files that the Regression page offers."""

from guiapp.files.exports.hypotheses import regression_python_file, regression_rules_file
from guiapp.files.exports.numbers import regression_points_file
from guiapp.ui.pages.exports import points_export, python_export, rules_export

EXPORTS = [
    points_export(lambda document: regression_points_file(document.regression)),
    rules_export(regression_rules_file),
    python_export(regression_python_file),
]
