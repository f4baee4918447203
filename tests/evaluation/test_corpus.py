from pathlib import Path

import pytest

from sigapp import InputError
from sigapp.evaluation.corpus import Kind, read_corpora, read_corpus
from sigapp.evaluation.protocol import Protocol, standard_count

LAYOUTS = {
    "folders": ("{w}/genuine/{n}.png", "{w}/Forged/{n}.JPG"),
    "CEDAR": ("all/full_org/original_{w}_{n}.png", "all/full_forg/forgeries_{w}_{n}.png"),
    "BHSig260": ("Bengali/00{w}/B-S-{w}-G-0{n}.tif", "Bengali/00{w}/B-S-{w}-F-0{n}.tif"),
    "SigComp": ("train/00{w}/00{w}_{n}.PNG", "train/00{w}_forg/0119{w}_{n}.png"),
    "SigComp training": ("Offline Genuine/00{w}_{n}.PNG", "Offline Forgeries/011900{w}_0{n}.png"),
    "SigComp test": ("Reference(646)/00{w}/0{n}_00{w}.png", "Quest/00{w}/0{n}_011300{w}.PNG"),
    "SigComp in one folder": ("00{w}_{n}.PNG", "011900{w}_0{n}.png"),
    "CEDAR in two folders": ("genuine/original_{w}_{n}.png", "forged/forgeries_{w}_{n}.png"),
    "BHSig260 in one folder": ("H-S-{w}-G-0{n}.tif", "H-S-00{w}-F-0{n}.tif"),
    "folders by kind": ("Genuine/{w}/{n}.tif", "Forgery/Skilled/{w}/{n}.tif"),
    "flat": ("ana {w}_genuine_{n}.png", "Ana {w}-forged-{n}.png"),
    "flat with letters": ("{w}_g_{n}.png", "{w}_F{n}.png"),
    "flat in two folders": ("genuine/w{w}_{n}.png", "forged/w{w} ({n}).png"),
}


def put(folder, name, contents=None):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(contents or name)


def lay_out(folder, layout="folders", genuine=(3, 3)):
    for writer, count in enumerate(genuine, start=1):
        for kind, (pattern, files) in enumerate(zip(LAYOUTS[layout], (count, 2), strict=True)):
            for number in range(files):
                put(folder, pattern.format(w=writer, n=number), f"{writer} {kind} {number}")
    return folder


def contents(samples):
    return [sample.path.read_text() for sample in samples]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_draw(tmp_path, layout):
    folder = lay_out(tmp_path / "theirs", layout)
    put(folder, "Thumbs.db")
    put(folder, str(Path(LAYOUTS[layout][0].format(w=1, n=0)).with_name("._0.png")))
    corpus, ours = read_corpus(folder), read_corpus(lay_out(tmp_path / "ours"))
    assert (corpus.layout, corpus.omissions) == (layout.split()[0], ())
    assert [(len(w.genuine), len(w.forged)) for w in corpus.writers] == [(3, 2), (3, 2)]
    assert contents(Protocol().draw(corpus.writers[1], 1)) == contents(
        Protocol().draw(ours.writers[1], 1)
    )


def test_the_two_scripts_of_bhsig_are_different_writers(tmp_path):
    for name in ("B-S-1-G-01", "B-S-1-F-01", "H-S-1-G-01", "H-S-01-F-01"):
        put(tmp_path, f"{name}.tif")
    assert [writer.name for writer in read_corpus(tmp_path).writers] == ["B-001", "H-001"]


def test_in_bhsig_the_folder_names_the_writer(tmp_path):
    for name in ("123/H-S-124-G-01", "123/H-S-123-F-01", "124/H-S-124-G-01", "124/H-S-124-F-01"):
        put(tmp_path, f"Hindi/{name}.tif")
    found = [(w.name, len(w.genuine), len(w.forged)) for w in read_corpus(tmp_path).writers]
    assert found == [("H-123", 1, 1), ("H-124", 1, 1)]


def test_sigcomp_mixes_kinds_in_a_folder_and_numbers_both_scripts_alike(tmp_path):
    for script in ("Dutch", "Chinese"):
        for name in ("Ref(115)/013/01_013", "Questioned/013/13_013", "Questioned/013/01_0113013"):
            put(tmp_path, f"SigComp11-Offlinetestset/{script}/{name}.png")
    found = [(w.name, len(w.genuine), len(w.forged)) for w in read_corpus(tmp_path).writers]
    assert found == [("chinese-013", 2, 1), ("dutch-013", 2, 1)]


def test_one_pair_of_folders_is_one_writer_unless_the_names_say_otherwise(tmp_path):
    for name in ("genuine/scan_1", "genuine/photo_1", "forged/scan_1", "forged/2"):
        put(tmp_path, f"{name}.png")
    assert [(len(w.genuine), len(w.forged)) for w in read_corpus(tmp_path).writers] == [(2, 2)]


def test_simple_forgeries_and_stray_files_are_kept_apart(tmp_path):
    put(lay_out(tmp_path), "1/simple/a.png")
    put(tmp_path, "1/portrait.png")
    corpus = read_corpus(tmp_path)
    assert [sample.kind for sample in corpus.writers[0].simple] == [Kind.SIMPLE]
    assert [(o.reason, o.file) for o in corpus.omissions] == [("unlabelled", "1/portrait.png")]


@pytest.mark.parametrize("again", ["1/genuine/z.png", "1/Forged/z.png", "2/genuine/z.png"])
def test_a_repeated_file_is_dropped_and_reported(tmp_path, again):
    put(lay_out(tmp_path), again, "1 0 0")
    corpus = read_corpus(tmp_path)
    assert [(len(w.genuine), len(w.forged)) for w in corpus.writers] == [(3, 2), (3, 2)]
    assert [(o.file, o.detail) for o in corpus.omissions] == [
        (again, "It repeats 1/genuine/0.png.")
    ]


def test_linked_writers_are_followed(tmp_path):
    lay_out(tmp_path / "real")
    (tmp_path / "some").mkdir()
    (tmp_path / "some" / "1").symlink_to(tmp_path / "real" / "1", target_is_directory=True)
    assert len(read_corpus(tmp_path / "some").writers[0].genuine) == 3


def test_what_is_no_corpus_is_refused_with_the_cause(tmp_path):
    put(tmp_path, "a/1/genuine/0.png")
    with pytest.raises(InputError, match="no such folder"):
        read_corpus(tmp_path / "absent")
    with pytest.raises(InputError, match="no genuine and forged signatures"):
        read_corpus(tmp_path / "a")
    with pytest.raises(InputError, match="two of the corpora are named 'b'"):
        read_corpora([lay_out(tmp_path / "b")] * 2)


@pytest.mark.parametrize(
    ("genuine", "count"), [((14, 24, 5), 12), ((12, 13, 24), 8), ((7, 7, 7), 5), ((2,), 1)]
)
def test_the_standard_count_is_what_most_writers_can_supply(tmp_path, genuine, count):
    assert standard_count(read_corpus(lay_out(tmp_path, genuine=genuine))) == count


def test_draws_nest_and_follow_the_seed(tmp_path):
    (writer,) = read_corpus(lay_out(tmp_path, genuine=[20])).writers
    thinned = Protocol(questioned=2)
    assert [sample.kind for sample in thinned.draw(writer, 3)] == ["genuine"] * 5 + ["skilled"] * 2
    assert thinned.draw(writer, 3)[:3] == Protocol().draw(writer, 12)[:3]
    assert Protocol(seed=1).draw(writer, 12) != Protocol().draw(writer, 12)


def test_random_forgeries_are_a_few_of_other_writers(tmp_path):
    corpus = read_corpus(lay_out(tmp_path, genuine=[3] * 12))
    chosen = Protocol().random_forgeries(corpus.writers[0], Protocol().strangers(corpus))
    owners = {sample.file.partition("/")[0] for sample in chosen}
    assert len(owners) == 8
    assert corpus.writers[0].name not in owners
