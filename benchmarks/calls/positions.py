"""Positions from texts, by group, and corrected by a sheet."""

from benchmarks.calls import alone

OBJECTS = {
    "scaled_texts": "scale_texts(few, language=lang)",
    "scored_sheet": "validation_sheet(scaled_texts, seed=1).eval('code = number % 5 - 2')",
    "yearly_positions": "group_positions(scaled_texts, 'year')",
    "scores_file": "saved_as(write_table, pd.DataFrame({'name': ['a', 'b'], 'score': [-1, 1]}),"
    " folder / 'scores.csv')",
}

CALLS = alone("""
    scale_texts(few, language=lang)
    group_positions(scaled_texts, 'year')
    group_positions(scaled_texts, 'year', coded=scored_sheet)
    evaluate_positions(scaled_texts, scored_sheet)
    position_correlates(scaled_texts)
    textplot_positions(yearly_positions).to_dict()
    report_positions(scaled_texts)
    read_reference(scores_file)
    read_seedwords(scores_file)
""")
