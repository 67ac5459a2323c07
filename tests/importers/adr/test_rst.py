def test_restructured_text_reads_as_markdown(importer):
    text = (
        "Kites\n=====\n\n.. contents::\n\nWhy\n---\n\nRun ``fly``, see `this <https://example.org>`_"
        " and :pep:`8`::\n\n    Status: rejected\n\n.. note:: Mind\n   the wind.\n\n.. a comment\n"
    )
    assert importer.one(text, "1.rst").body == (
        "## Why\n\nRun `fly`, see [this](https://example.org) and PEP 8:\n\n"
        "```\nStatus: rejected\n```\n\n> **Note:** Mind\n> the wind."
    )
