import openpyxl
import pandas as pd
import pytest

import polisemi as ps

UNITS = pd.DataFrame(
    {
        "doc_id": ["007", "007", "1-2", "1e5"],
        "text": ["=1+1", "<r>Größe</r>", 'He said "no";\nthen left.', "Plain."],
        "topic": ["économie", "06", None, "06"],
    }
)
SHEET = ps.validation_sheet(UNITS, seed=1)


def test_a_workbook_has_texts_as_text_and_a_list_of_the_codes(tmp_path):
    ps.write_sheet(SHEET, tmp_path / "sheet.xlsx")
    page, guide = openpyxl.load_workbook(tmp_path / "sheet.xlsx")
    assert [(cell.value, cell.data_type) for cell in page["E"][1:]] == [
        (t, "s") for t in SHEET.text
    ]
    [rule] = page.data_validations.dataValidation
    assert (str(rule.sqref), rule.formula1) == ("G2:G5", "Instructions!$A$2:$A$4")
    assert [cell.value for cell in guide["A"][1:4]] == ["06", "économie", "none"]


def test_a_sheet_is_never_overwritten(tmp_path):
    ps.write_sheet(SHEET.assign(code="none"), tmp_path / "sheet.csv")
    with pytest.raises(FileExistsError, match="may hold codes"):
        ps.write_sheet(SHEET, tmp_path / "sheet.csv")
    with pytest.raises(ValueError, match="once"):
        ps.read_sheet([tmp_path / "sheet.csv"] * 2)


def test_a_sheet_is_read_as_a_spreadsheet_saves_it(tmp_path):
    saved = SHEET.sort_values(["doc_id", "segment"]).assign(
        doc_id=[7, 7, "01. Feb", "1,00E+05"], code=["ÉCONOMIE ", "6", "None", "6,0"]
    )
    saved.rename(columns=str.title).to_csv(tmp_path / "sheet.csv", sep=";", index=False)
    found = ps.coded_units(UNITS, ps.read_sheet(tmp_path / "sheet.csv"))
    assert found.code.tolist() == ["économie", "06", "none", "06"]
    assert found.doc_id.tolist() == UNITS.doc_id.tolist()
