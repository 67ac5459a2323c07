from graphlib import TopologicalSorter

import grimp


def test_no_module_imports_itself_by_any_route():
    """`make lint` compares siblings, so it misses a cycle through a package's `__init__`."""
    graph = grimp.build_graph("engram_py", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "engram_py.project" in list(TopologicalSorter(imports).static_order())
