"""One signature in many kinds of file: python -m tests.benchmarks.awkward $DATA [ENGINE]

A resaved file must give the clean one's ratio within 0.3. A spoiled one should give its verdict,
and must never give the opposite. An unusable one must be refused with the cause.
"""

import argparse
from pathlib import Path

import sigapp
from sigapp.imaging.document import files_in

TOLERANCE = 0.3


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("engine", nargs="?", default="strokes")
    options = parser.parse_args()
    for folder, person in (("awkward", "012"), ("field", "021")):
        references = files_in([options.data / "corpora" / "cedar" / person / "genuine"])[:12]
        measure(sigapp.enroll(references, engine=options.engine), options.data / folder)


def measure(writer, folder):
    clean = writer.verify(folder / "clean.png")
    print(f"{folder.name}: {clean.verdict}, score {clean.score:.3f}, ratio {clean.log10_lr:.2f}")
    for kind in sorted(path.name for path in folder.iterdir() if path.is_dir()):
        files, right = files_in([folder / kind]), 0
        for path in files:
            try:
                result = writer.verify(path)
            except sigapp.InputError as error:
                right += kind == "unusable"
                print(f"  {str(error).replace(str(path), path.name)}")
                continue
            if kind == "resaved":
                right += abs(result.log10_lr - clean.log10_lr) <= TOLERANCE
            elif kind != "unusable":
                right += result.verdict == clean.verdict
            figures = f"score {result.score:7.3f}  ratio {result.log10_lr:5.2f}"
            print(f"  {path.name:28}{result.verdict:13}{figures}", *sorted(result.flags))
        print(f"{kind}: {right} of {len(files)} right")


if __name__ == "__main__":
    main()
