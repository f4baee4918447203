from tests.workbench.support import bench, library

__all__ = ["bench", "library"]
