"""The links between a batch's index and its reports."""

from types import SimpleNamespace
from urllib.parse import unquote

import pytest

from stackroom import BatchJob, save
from stackroom.batch.output_folder import OutputFolder
from tests.export.reports import full_report, text_of, tree_of


def index_of(folder, *suffixes):
    """The index of one finished job and one that is not."""
    jobs = [BatchJob(name=name, topic=name, doc=None, state="pending") for name in ("pier #1", "b")]
    orders = [SimpleNamespace(job=job, unnamed="", checksum="") for job in jobs]
    output = OutputFolder(folder, suffixes)
    output.write_index(orders, [output.put(orders[0], full_report()), jobs[1]], ())
    return tree_of(output.index)


@pytest.mark.parametrize("suffixes", [(".json", ".md", ".html"), (".json", ".pptx"), (".json",)])
def test_a_topic_leads_to_its_most_readable_file(tmp_path, suffixes):
    (link,) = index_of(tmp_path, *suffixes).xpath("//td[1]/a")
    assert link.text_content() == "pier #1"
    assert unquote(link.get("href")) == f"pier #1{suffixes[-1]}"
    assert (tmp_path / unquote(link.get("href"))).is_file()


def test_only_a_batchs_report_leads_back_to_the_index(tmp_path):
    index_of(tmp_path, ".html")
    assert tree_of(tmp_path / "pier #1.html").xpath("//header//a/@href") == ["index.html"]
    save(full_report(), tmp_path / "alone.html")
    assert "All reports" not in text_of(tmp_path / "alone.html")
