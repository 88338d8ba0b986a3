import pytest

from covey import CoveyError
from covey.tables.annotations import annotated
from covey.tables.edits import edited
from tables.reading import features, read, said

TABLE = "n,a,b\nx,1,5\ny,oops,7\nz,3,4\n"


def put(row, column, text):
    return {"kind": "set", "row": row, "column": column, "text": text}


def test_a_stray_is_mended_by_an_edit_or_by_leaving_its_row_out():
    table = read(TABLE)
    assert features(edited(table, [put(1, 1, "2.5")]))["a"] == [1, 2.5, 3]
    assert features(edited(table, [{"kind": "leave_out", "row": 1, "out": True}]))["a"] == [1, None, 3]
    assert table.columns[1].texts() == ["1", "oops", "3"]


def test_rows_and_columns_are_added_and_renamed():
    edits = [
        {"kind": "add_row"},
        {"kind": "add_column", "name": "c"},
        {"kind": "rename", "column": 2, "name": "é"},
    ]
    edits += [put(1, 1, "2"), put(3, 0, "ü"), *(put(row, 3, str(row * row)) for row in range(4))]
    table = edited(read(TABLE), edits)
    assert features(table) == {"a": [1, 2, 3, None], "é": [5, 7, 4, None], "c": [0, 1, 4, 9]}
    assert table.label.texts() == ["x", "y", "z", "ü"]


@pytest.mark.parametrize("edit", [put(3, 0, "x"), put(0, -1, "x"), put(0, 0, 5), {"kind": "explode"}])
def test_an_edit_that_does_not_fit_is_refused(edit):
    with pytest.raises(CoveyError, match="does not fit"):
        edited(read(TABLE), [edit])


def test_a_second_file_describes_the_rows_or_the_columns_that_it_names():
    table = annotated(read(TABLE), read("who,team\nZ,red\nx,blue\nq,red\n"))
    assert (table.columns[-1].texts(), table.columns[-1].role) == (["blue", "", "red"], "describe")
    assert "It does not name “y”" in said(table)
    table = annotated(read(TABLE), read("sample,tissue\nb,liver\na,brain\n"))
    assert table.column_annotations == {"tissue": {"a": "brain", "b": "liver"}}
    with pytest.raises(CoveyError, match="No name in file matches"):
        annotated(read(TABLE), read("k,v\np,1\nq,2\n"))
