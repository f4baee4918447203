"""The development corpora, with the sittings that their file numbers stand for as subfolders.

    python -m training.corpora DATA FOLDER

`sigapp evaluate FOLDER/*` then follows the casework protocol. FOLDER holds only links.
"""

import argparse
from pathlib import Path

_SITTING_SIZES = {"svc": 10, "utsig": 9}


def link_corpora(data: Path, folder: Path) -> list[Path]:
    corpora = sorted((data.resolve() / "corpora").iterdir())
    for corpus in corpora:
        for file in [*corpus.glob("*/genuine/*"), *corpus.glob("*/forged/*")]:
            place = folder / file.parent.relative_to(corpus.parent)
            if corpus.name in _SITTING_SIZES and place.name == "genuine":
                place /= f"sitting-{(int(file.stem) - 1) // _SITTING_SIZES[corpus.name] + 1}"
            place.mkdir(parents=True, exist_ok=True)
            if not (place / file.name).exists():
                (place / file.name).symlink_to(file)
    return [folder / corpus.name for corpus in corpora]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    link_corpora(**vars(parser.parse_args()))
