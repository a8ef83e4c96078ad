"""Corpus layouts, described with general keys."""

import pytest

import harness

LAYOUTS = {
    "a glob of tables with a filter": (
        'path = "csv/*.csv"\nid = ""\ngroup = "id"\ntext = "essay"\nlabel = "l1 language"\n'
        'where = { "l1 language" = ["Korean", "Arabic"] }',
        {
            "csv/a.csv": "id,l1 language,essay\nw1,Arabic,First\nw2,3,Skipped\n",
            "csv/b.csv": "essay,id,l1 language,age\nSecond,w1,Korean,20\n",
        },
        {"id": ["1", "2"], "group": ["w1", "w1"]},
    ),
    "an index and a file per item": (
        'path = "index.csv"\ncolumns = ["id", "prompt", "label", "level"]\ntext_file = "responses/{id}"\n'
        'rename = { ARA = "Arabic", KOR = "Korean" }\nslices = ["prompt", "level"]\nprivate = ["level"]',
        {
            "index.csv": "8.txt,P6,ARA,high\n9.txt,P1,KOR,low\n",
            "responses/8.txt": "First\r\n",
            "responses/9.txt": "Second",
        },
        {"id": ["8.txt", "9.txt"], "prompt": ["P6", "P1"]},
    ),
    "fields in file names": (
        'path = "c"\npattern = "W*_{label}_{topic}_{number}_{level}.txt"\nderive = { writer = "{label}{number}" }\n'
        'group = "writer"\nslices = ["level"]',
        {
            "c/WE_Arabic_PTJ0_001_B1_1.txt": "\ufeffFirst",
            "c/W_Korean_SMK0_001_A2_0.txt": "Second",
            "c/readme.txt": "No",
        },
        {"group": ["Arabic001", "Korean001"], "level": ["B1_1", "A2_0"]},
    ),
    "a folder per label": (
        'path = "c"\npattern = "{label}/*"',
        {"c/Arabic/1.txt": "First", "c/Korean/2.txt": "Second".encode("utf-16"), "c/Korean/.DS_Store": b"\0"},
        {"id": ["1.txt", "2.txt"]},
    ),
    "an XML file per item": (
        'path = "c"\nxml = { text = "body/p", label = "meta/@l1" }\ndrop = ["fix"]',
        {
            "c/a.xml": '<doc xmlns="urn:x"><meta l1="Arabic"/><body><p>Fi<e>r<fix>rr</fix>s</e>t</p></body></doc>',
            "c/b.xml": '<?xml version="1.0" encoding="UTF-8"?><doc><meta l1="Korean"/><body><p>Second</p></body></doc>',
        },
        {"id": ["a.xml", "b.xml"]},
    ),
    "line-aligned texts and labels": (
        'path = "text.txt"\ncolumns = ["text"]\ngold = "labels.txt"',
        {"text.txt": "First\nSecond\n", "labels.txt": "Arabic\nKorean\n"},
        {"id": ["1", "2"]},
    ),
}


@pytest.mark.parametrize("kind", LAYOUTS)
def test_a_layout_gives_its_items(write, kind):
    keys, files, more = LAYOUTS[kind]
    items = harness.load_task(write(files | {"task.toml": f"[splits.train]\n{keys}\n"})).items("train")
    expected = {"text": ["First", "Second"], "label": ["Arabic", "Korean"]} | more
    assert items[list(expected)].to_dict("list") == expected


def test_a_line_of_text_is_kept_whole_whatever_it_holds(write):
    texts = ['"Quoted"', "a, b\tc", "", '{"not": json', '"open', "x\u2028y", 'close"']
    files = {"t.txt": "\n".join(texts) + "\n", "l.txt": "0\n1\n" * 3 + "0\n"}
    toml = '[splits.train]\npath = "t.txt"\ncolumns = ["text"]\ngold = "l.txt"\n'
    assert list(harness.load_task(write(files | {"task.toml": toml})).items("train")["text"]) == texts


def test_a_glob_is_read_in_natural_order(write):
    files = {f"p{n}.txt": f"text {n}\n" for n in (1, 2, 10)} | {"g.txt": "a\nb\nc\n"}
    toml = '[splits.train]\npath = "p*.txt"\ncolumns = ["text"]\ngold = "g.txt"\n'
    items = harness.load_task(write(files | {"task.toml": toml})).items("train")
    assert dict(zip(items["text"], items["label"], strict=True)) == {"text 1": "a", "text 2": "b", "text 10": "c"}


def test_xml_is_read_in_its_declared_encoding_with_paragraphs_apart(write):
    xml = '<?xml version="1.0" encoding="ISO-8859-2"?><d><body><p>Łódź</p><p>two<br/>three</p></body></d>'
    toml = '[splits.test]\npath = "c"\nxml = { text = "body" }\n'
    task = harness.load_task(write({"c/a.xml": xml.encode("iso-8859-2"), "task.toml": toml}))
    assert task.data("test").texts == ["Łódź\ntwo\nthree"]
