import dataclasses
import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from pipeline.analysis.analyse import analyse, quietly
from pipeline.analysis.declared import declare
from pipeline.analysis.effects.answer import answer
from pipeline.analysis.remedies.diagnosis import diagnose
from pipeline.config.loading import load_config
from pipeline.config.schema import Config
from pipeline.data.groups import split
from pipeline.data.load import load
from pipeline.report.wording import wording
from tests.helpers import ROOT

DATA = ROOT / "configs" / "data"
REFERENCE = json.loads((ROOT / "tests" / "reference" / "reference.json").read_text())


def made_up(n=40):
    x = np.arange(1.0, n + 1)
    return pd.DataFrame({"x": x, "z": np.cos(x), "y": 10 + 2 * x + np.sin(x * x)})


def noisy_line(n=200, seed=0):
    rng = np.random.default_rng(seed)
    x, z = rng.normal(size=(2, n))
    return pd.DataFrame({"x": x, "z": z, "y": 5 + 2 * x - z + rng.normal(size=n)})


def monthly(table, start="2000-01"):
    return table.assign(month=pd.period_range(start, periods=len(table), freq="M").astype(str))


def loaded(table=None, **keys):
    """A DataFrame, or an example's table, as read from a CSV file; and its config, y on x."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv") if table is not None else DATA / keys.pop("dataset")
        if table is not None:
            table.to_csv(path, index=False)
        defaults = {"dataset": str(path), "response": "y", "predictors": ["x"], "formats": []}
        config = Config.model_validate(defaults | keys)
        return load(config), config


def run(table=None, **keys):
    """The whole analysis, in words."""
    analysis = wording()(analyse(*loaded(table, **keys)))
    json.dumps(dataclasses.asdict(analysis.result), allow_nan=False)  # every number is finite
    return dataclasses.replace(analysis, predictions=analysis.predictions_table)


def unworded(table=None, **keys):
    """The result with its messages, whose codes and values a test can read."""
    return analyse(*loaded(table, **keys)).result


def declared_fit(table=None, **keys):
    """With no search and no validation, so that a simulation can afford many."""
    with quietly():
        return declare(*loaded(table, **keys)).fit


def reported_effects(table=None, **keys):
    """By predictor. They need no trial on unseen rows, which takes most of a run's time."""
    fit = declared_fit(table, **keys)
    with quietly():
        found = answer(fit, diagnose(fit, None).recommendation, ()).effects
    return {each.predictor: each for each in found}


def example(name):
    config = load_config(ROOT / "configs" / f"{name}.yaml")
    table = load(config)
    if config.by:
        return {
            value: wording()(analyse(rows, config)) for value, rows in split(table, config).items()
        }
    return wording()(analyse(table, config))


def example_keys(name):
    keys = yaml.safe_load((ROOT / "configs" / f"{name}.yaml").read_text(encoding="utf-8"))
    return keys | {"dataset": Path(keys["dataset"]).name}


def term(model, name):
    return next(each for each in model.terms if each.term == name)


def effect(model, name):
    return next(each for each in model.effects if each.predictor == name)


def all_tests(model):
    return {
        name: test for found in model.assumptions.values() for name, test in found.tests.items()
    }


def statuses(model):
    return {name: found.status for name, found in model.assumptions.items()}


def effect_codes(result):
    return [reason.code for reason in result.verdict.effects_reasons]


def holds(interval, truth):
    return interval.low < truth < interval.high


def other_figure(found, step):
    return next(each for each in found.others if each.step == step)
