"""No modules import each other in a circle, even inside a function or under TYPE_CHECKING."""

from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("codescan_render", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    # A circle raises CycleError, which lists its modules.
    assert "codescan_render.api" in list(TopologicalSorter(imports).static_order())
