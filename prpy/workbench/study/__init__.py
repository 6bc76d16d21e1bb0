"""A classification study: from a table and one description to a result, without a screen."""

from prpy.classify.logistic.penalised import PENALTIES
from prpy.workbench.study.classifiers import (
    CLASSIFIERS,
    Boosting,
    Classifier,
    Forest,
    Knn,
    Ldc,
    Logistic,
    Qdc,
    Setting,
    Svm,
)
from prpy.workbench.study.config import (
    SAMPLINGS,
    TUNINGS,
    Condition,
    Drop,
    Filter,
    Keep,
    Study,
    Task,
)
from prpy.workbench.study.evaluation.sample import Sample, draw_sample
from prpy.workbench.study.evaluation.scores import OVERALL, PER_CLASS, Estimate
from prpy.workbench.study.examples import EXAMPLES, example_table
from prpy.workbench.study.output.exports import (
    groups_csv,
    importances_csv,
    metrics_csv,
    model_bytes,
    predictions_csv,
    script_text,
)
from prpy.workbench.study.output.report import report_html
from prpy.workbench.study.output.summary import (
    MetricTable,
    classifier_table,
    comparison,
    group_table,
    importance_table,
    metric_tables,
    settings_table,
    summary_text,
)
from prpy.workbench.study.plots import (
    FIGURES,
    FORMATS,
    FigureWarning,
    draw_figure,
    figure_bytes,
    figure_notes,
    figures,
)
from prpy.workbench.study.plots.files import figures_zip, save_figures
from prpy.workbench.study.plots.style import Style
from prpy.workbench.study.prediction import Prediction, load_model, predict, prediction_csv
from prpy.workbench.study.result import Result
from prpy.workbench.study.running import can_reuse, retune, run_study
from prpy.workbench.study.tables.choices import (
    chosen_features,
    class_columns,
    class_sizes,
    default_class_column,
    default_cut,
    default_positive,
    filter_choices,
    passing,
    task_classes,
    tasks,
)
from prpy.workbench.study.tables.opening import open_table
from prpy.workbench.study.tables.selection import misspellings
from prpy.workbench.study.tables.spellings import SpellingError
from prpy.workbench.study.tables.table import Table

__all__ = [
    "CLASSIFIERS",
    "EXAMPLES",
    "FIGURES",
    "FORMATS",
    "OVERALL",
    "PENALTIES",
    "PER_CLASS",
    "SAMPLINGS",
    "TUNINGS",
    "Boosting",
    "Classifier",
    "Condition",
    "Drop",
    "Estimate",
    "FigureWarning",
    "Filter",
    "Forest",
    "Keep",
    "Knn",
    "Ldc",
    "Logistic",
    "MetricTable",
    "Prediction",
    "Qdc",
    "Result",
    "Sample",
    "Setting",
    "SpellingError",
    "Study",
    "Style",
    "Svm",
    "Table",
    "Task",
    "can_reuse",
    "chosen_features",
    "class_columns",
    "class_sizes",
    "classifier_table",
    "comparison",
    "default_class_column",
    "default_cut",
    "default_positive",
    "draw_figure",
    "draw_sample",
    "example_table",
    "figure_bytes",
    "figure_notes",
    "figures",
    "figures_zip",
    "filter_choices",
    "group_table",
    "groups_csv",
    "importance_table",
    "importances_csv",
    "load_model",
    "metric_tables",
    "metrics_csv",
    "misspellings",
    "model_bytes",
    "open_table",
    "passing",
    "predict",
    "prediction_csv",
    "predictions_csv",
    "report_html",
    "retune",
    "run_study",
    "save_figures",
    "script_text",
    "settings_table",
    "summary_text",
    "task_classes",
    "tasks",
]
