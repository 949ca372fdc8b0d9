"""From a config to its table."""

import pandas as pd

from pipeline.config.paths import local_path
from pipeline.config.schema import Config
from pipeline.config.terms import parse_term
from pipeline.data.calendar import infer_calendar
from pipeline.data.dates import typed_span
from pipeline.data.spellings import spell_out
from pipeline.data.table import Table


def load(config: Config) -> Table:
    raw = pd.read_csv(local_path(config.dataset[0].path or "", config.folder))
    raw.index += 1
    dated = [c for c in raw if raw[c].dtype == "str" and spell_out(str(raw[c].iloc[0]))]
    time = config.time or next((c for c in dated if raw[c].is_unique), None)
    time = None if time == "none" else time
    names = [time, config.id, config.by]
    for model in (config, *config.alternatives().values()):
        names += [model.weights, model.cluster]
        for text in (model.response, *model.predictors, *model.variance):
            names += parse_term(text, raw.columns).columns
    frame = raw[list(dict.fromkeys(filter(None, names)))]
    for name in frame:
        if name in dated:
            frame[name] = frame[name].map(lambda t: typed_span(t)[0]).astype("datetime64[us]")
        elif frame[name].dtype.kind in "if" and name != config.by:
            frame[name] = frame[name].astype(float)
        else:
            frame[name] = frame[name].astype(str).astype("category")
    asked = pd.DataFrame(list(config.predict)) if config.predict else None
    if asked is not None:
        for name in asked:
            kind = frame[name].dtype
            asked[name] = asked[name].astype("category" if kind == "category" else kind)
    return Table(
        frame.sort_values(time, kind="stable") if time else frame,
        len(raw),
        str(pd.util.hash_pandas_object(frame).sum()),
        time,
        infer_calendar(frame[time]) if time else None,
        config.id,
        config.cluster,
        asked=asked,
    )
