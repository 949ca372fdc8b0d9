import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.data.load import load
from pipeline.errors import ConfigError, DataError
from tests.data.helpers import config_in, noted, quick

SOURCE = {"unpivot": {"keep": ["Country"], "names": "year", "values": "gdp"}}
KEYS = {"response": "gdp", "predictors": ["year"], "cluster": "Country"}


@pytest.mark.slow
@settings(quick, max_examples=30)
@given(st.integers(1, 6), st.integers(2, 6), st.integers(0, 99), st.sampled_from([",", ";"]))
def test_a_table_pivoted_wide_is_the_whole(tmp_path_factory, countries, years, seed, separator):
    folder, rng = tmp_path_factory.mktemp("wide"), np.random.default_rng(seed)
    gdp = rng.normal(50, 9, (countries, years)).round(rng.integers(3))
    gdp[rng.random(gdp.shape) < 0.2] = np.nan
    names = pd.Index([f"Land {n}" for n in range(countries)], name="Country")
    wide = pd.DataFrame(gdp, names, range(2001, 2001 + years))
    wide.to_csv(folder / "wide.csv", sep=separator, decimal=".,"[separator == ";"])
    long = wide.reset_index().melt("Country", var_name="year", value_name="gdp")
    long.to_csv(folder / "data.csv", index=False)
    table = load(config_in(folder, dataset={"path": "wide.csv", **SOURCE}, **KEYS))
    assert (table.time, table.hash) == ("year", load(config_in(folder, **KEYS)).hash)


def test_titles_and_totals_are_left_out(read):
    text = "GDP\n\nCountry,2001,2002,Total\nA,1,2,3\nB,3,..,3\nC,5,6,11\nTotal,9,8,17\n"
    table = read(text, SOURCE, **KEYS)
    assert table.frame["gdp"].dropna().tolist() == [1, 3, 5, 2, 6]
    assert table.ids.tolist()[:2] == ["A 2001", "B 2001"]
    assert noted(table, "column of totals")


def test_a_fault_leads_back_to_its_cell(read):
    with pytest.raises(DataError, match=r"data\.csv, row 2 under `2002`.*`4 b`"):
        read("Country,2001,2002\nA,1,2\nB,3,4 b\n", SOURCE, **KEYS)


def test_a_column_of_words_must_be_kept(read):
    with pytest.raises(ConfigError, match=r"`Code` holds words.*`keep`"):
        read("Country,Code,2001\nAruba,ABW,2\n", SOURCE, **KEYS)
    with pytest.raises(ConfigError, match="no column `Country`; did you mean `County`"):
        read("County,2001\nKent,2\n", SOURCE, **KEYS)


def test_wide_files_with_other_columns_can_be_stacked(tmp_path):
    (tmp_path / "a.csv").write_text("Country,2001\nA,1\nB,2\n")
    (tmp_path / "b.csv").write_text("Country,2002,2003\nA,3,5\nB,4,6\n")
    table = load(config_in(tmp_path, dataset={"path": "*.csv", **SOURCE}, **KEYS))
    assert table.frame["gdp"].tolist() == [1, 2, 3, 4, 5, 6]
