import hashlib
import io
import json
import tarfile
from contextlib import closing
from dataclasses import asdict, replace

import pytest
from click.testing import CliRunner

from stackroom.cli import main
from stackroom.core.errors import InputError, ModelError
from stackroom.core.progress import ignore_progress
from stackroom.core.settings import Settings
from stackroom.models.install.bundle import export_bundle, import_bundle
from stackroom.models.install.bundle_file import INDEX
from stackroom.models.install.pull import pull_models
from stackroom.models.install.trials import TRIALS
from stackroom.models.installed import InstalledModels, list_models
from stackroom.models.manifest import MANIFEST
from stackroom.models.profiles import FORMER_IMAGE, FORMER_STANDARD_CHAT

SERVER = "http://localhost:11434"  # Never contacted.


@pytest.fixture(scope="module")
def bundle(compact, tmp_path_factory):
    path = tmp_path_factory.mktemp("bundle") / "models.tar"
    export_bundle(compact, path, ignore_progress)
    return path


def tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder): path.read_bytes() for path in files}


def resealed(bundle, path, change=lambda name, data: data, extra=None):
    """A bundle with a good checksum and other members. `change` drops one by returning None."""
    with tarfile.open(bundle) as old, tarfile.open(path, "w") as new:
        for member in old:
            if (data := change(member.name, old.extractfile(member).read())) is not None:
                member.size = len(data)
                new.addfile(member, io.BytesIO(data))
        if extra:
            new.addfile(extra)
    data = path.read_bytes()
    path.write_bytes(data + hashlib.sha256(data).hexdigest().encode())
    return path


def refused(settings, path, message):
    before = tree(path.parent)
    with pytest.raises(ModelError, match=f"Nothing was imported.*{message}"):
        import_bundle(settings, path, ignore_progress)
    assert tree(path.parent) == before


def first_format_bundle(settings, folder):
    pull_models(settings)
    export_bundle(settings, folder / "new.tar", ignore_progress)
    index = {"format": 1, "profile": settings.profile, "overrides": {}, "served": False}
    return resealed(
        folder / "new.tar",
        folder / "old.tar",
        lambda name, data: json.dumps(index).encode() if name == INDEX else data,
    )


def test_imported_models_are_the_same_and_run(compact, bundle, empty):
    imported = import_bundle(empty, bundle, ignore_progress)
    assert {info.role for info in imported if info.state != "ready"} == {"image"}
    with closing(InstalledModels(empty)) as there, closing(InstalledModels(compact)) as here:
        assert (there.profile, there.identities()) == ("compact", here.identities())
        assert (there.embedder.embed_query("tide") == here.embedder.embed_query("tide")).all()


def test_a_standard_bundle_of_the_first_format_opens_with_its_own_chat_model(
    hub, pulled, gguf_file, tmp_path
):
    repo, file = FORMER_STANDARD_CHAT.rsplit("/", 1)
    hub.repos[repo] = {file: gguf_file.read_bytes()}
    former = replace(pulled, profile="standard", models={"chat": FORMER_STANDARD_CHAT})
    old = first_format_bundle(former, tmp_path)

    there, notices = Settings(library=tmp_path, models_dir=tmp_path / "there"), []
    chat, *_ = import_bundle(there, old, notices.append)
    assert (chat.source, chat.state) == (FORMER_STANDARD_CHAT, "ready")
    assert f"--model=chat={FORMER_STANDARD_CHAT}" in notices[-1].stage


def test_a_bundle_of_the_first_format_opens_with_its_own_image_model(
    hub, pulled, clip_checkpoint, tmp_path, monkeypatch
):
    def as_released(folder, options):
        fields = {k: v for k, v in asdict(options).items() if k not in ("padding", "match")}
        (folder / "options.json").write_text(json.dumps(fields))

    monkeypatch.setattr("stackroom.models.convert.clip.write_options", as_released)
    hub.repos[FORMER_IMAGE] = {path.name: path.read_bytes() for path in clip_checkpoint.iterdir()}
    former = replace(pulled, profile="compact", models={"image": FORMER_IMAGE})
    old = first_format_bundle(former, tmp_path)

    there, notices = replace(former, models_dir=tmp_path / "there", models={}), []
    assert {info.state for info in import_bundle(there, old, notices.append)} == {"ready"}
    assert f"--model=image={FORMER_IMAGE}" in notices[-1].stage
    image = InstalledModels(replace(there, models=former.models)).image
    assert image.embed_query("a red circle").shape == (1, 32)


def test_importing_mends_a_damaged_model(bundle, pulled):
    next(pulled.models_dir.rglob("*.gguf")).write_bytes(b"GGUF")
    import_bundle(pulled, bundle, ignore_progress)
    assert "damaged" not in {info.state for info in list_models(pulled, verify=True)}
    assert not (pulled.models_dir / "staging" / "import").exists()


def test_a_local_model_travels_with_the_flag_that_uses_it(pulled, gguf_file, tmp_path):
    own = tmp_path / "my model.gguf"
    own.write_bytes(gguf_file.read_bytes())
    settings = replace(pulled, models={"chat": str(own), "reader": "chat", "verifier": "chat"})
    identities = InstalledModels(settings).identities()
    export_bundle(settings, tmp_path / "own.tar", ignore_progress)
    own.unlink()

    there, notices = Settings(library=tmp_path, models_dir=tmp_path / "there"), []
    chat, *_ = import_bundle(there, tmp_path / "own.tar", notices.append)
    assert f"--model=chat={chat.path}" in notices[-1].stage
    for source in (chat.path, str(own)):
        used = replace(there, models={"chat": source, "reader": "chat", "verifier": "chat"})
        assert InstalledModels(used).identities() == identities


def test_a_served_model_is_left_out(pulled, tmp_path):
    served = replace(pulled, chat_url=SERVER, models={"chat": "qwen3:4b", "verifier": "chat"})
    export_bundle(served, tmp_path / "served.tar", ignore_progress)
    for name, url in ("with", SERVER), ("without", None):
        there, notices = Settings(library=tmp_path, models_dir=tmp_path / name, chat_url=url), []
        imported = import_bundle(there, tmp_path / "served.tar", notices.append)
        assert {info.role for info in imported if info.path} == {"reader", "embedder", "reranker"}
        assert ("--chat-url" in notices[-1].stage) == (url is None)


def test_a_whole_bundle_is_imported_whole_where_a_server_is_set(bundle, empty):
    import_bundle(replace(empty, chat_url=SERVER), bundle, ignore_progress)
    assert {i.role for i in list_models(empty) if i.active and i.state != "ready"} == {"image"}


def test_missing_or_damaged_models_are_not_exported(pulled, tmp_path):
    with pytest.raises(ModelError, match=r"is missing.*models pull --profile standard"):
        export_bundle(replace(pulled, profile="standard"), tmp_path / "b", ignore_progress)
    gguf = next(pulled.models_dir.rglob("*.gguf"))
    gguf.write_bytes(gguf.read_bytes()[::-1])
    with pytest.raises(ModelError, match="does not match its recorded checksum"):
        export_bundle(pulled, tmp_path / "b", ignore_progress)
    assert not (tmp_path / "b").exists()


@pytest.mark.parametrize("place", [100, 600, 50_000, -2_000, -1])
@pytest.mark.parametrize("damage", ["changed", "cut"])
def test_a_damaged_bundle_is_refused(bundle, pulled, tmp_path, place, damage):
    data = bytearray(bundle.read_bytes())
    data[place] ^= 1
    (tmp_path / "b").write_bytes(data if damage == "changed" else data[:place])
    refused(pulled, tmp_path / "b", "damaged or cut short")


@pytest.mark.parametrize("data", [b"", b"%PDF-1.7"])
def test_another_file_is_refused(empty, tmp_path, data):
    (tmp_path / "b").write_bytes(data)
    refused(empty, tmp_path / "b", "not a file that `stackroom models export` wrote")
    with pytest.raises(InputError, match="is not a file"):
        import_bundle(empty, tmp_path / "absent", ignore_progress)


@pytest.mark.parametrize(
    "name", ["../../../../out", "chat/../../../../../out", "{}/out", "..\\out", "C:out", "chat/.. "]
)
def test_a_member_that_leads_out_is_refused(bundle, pulled, tmp_path, name):
    path = resealed(bundle, tmp_path / "b", extra=tarfile.TarInfo(name.format(tmp_path)))
    refused(pulled, path, "would land outside the model folder")


@pytest.mark.parametrize("type", [tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE])
def test_a_link_is_refused(bundle, pulled, tmp_path, type):
    link = tarfile.TarInfo("chat/link")
    link.type, link.linkname = type, INDEX
    refused(pulled, resealed(bundle, tmp_path / "b", extra=link), "is a link")


@pytest.mark.parametrize(
    ("ending", "change", "message"),
    [
        (".gguf", lambda data: data[::-1], "does not match its recorded checksum"),
        (".gguf", lambda data: None, "is missing"),
        (MANIFEST, lambda data: data.replace(b'"model.', b'"../x/model.'), "is damaged"),
        (MANIFEST, lambda data: data.replace(b'"version": "', b'"version": "0'), "has changed"),
        (INDEX, lambda data: data.replace(b'"format": 2', b'"format": 3'), "another version"),
        (INDEX, lambda data: data.replace(b"{}", b'{"chat": "./../x"}'), "outside"),
    ],
)
def test_sealed_but_unusable_models_replace_nothing(
    bundle, pulled, tmp_path, ending, change, message
):
    def changed(name, data):
        return change(data) if name.endswith(ending) else data

    refused(pulled, resealed(bundle, tmp_path / "b", changed), message)


def test_the_commands(compact, tmp_path):
    def run(folder, *words):
        arguments = ["models", *words, str(tmp_path / "b"), "-L", str(tmp_path / "library")]
        return CliRunner().invoke(main, arguments, env={"STACKROOM_MODELS": str(folder)})

    assert "image model is not installed" in run(compact.models_dir, "export").stderr
    listed = json.loads(run(tmp_path / "there", "import", "--json").stdout)["models"]
    assert listed[0]["path"].startswith(str(tmp_path / "there"))
    assert run(tmp_path / "empty", "export").exit_code == 1


def test_a_pull_and_an_import_leave_the_graphs_prepared(bundle, hub, empty, tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to("real")
    there = replace(empty, models_dir=tmp_path / "link")
    import_bundle(there, bundle, ignore_progress)
    pull_models(replace(empty, profile="compact"))
    for settings in (empty, there):
        before = set(settings.models_dir.glob("prepared/*"))
        with closing(InstalledModels(settings)) as models:
            for role in ("embedder", "reranker", "verifier"):
                TRIALS[role](models)
        assert len(before) == 3
        assert set(settings.models_dir.glob("prepared/*")) == before
