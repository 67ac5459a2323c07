def test_asciidoc_reads_as_markdown(importer):
    text = (
        "= Kites\n:tool: fly\n\n== Why\n// a comment\n\n* Run *{tool}*\n** https://example.org[this]"
        "\n[source,sh]\n----\n= fly\n----\n"
    )
    assert importer.one(text, "1.adoc").body == (
        "## Why\n\n- Run **fly**\n   - [this](https://example.org)\n\n```sh\n= fly\n```"
    )
