from tests.pipeline.graphs.conftest import planted

__all__ = ["planted"]
