from tests.evaluation.support import corpus_folder

__all__ = ["corpus_folder"]
