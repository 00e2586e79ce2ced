import pytest

from tests.source.reading import declared, imported, shown

TEXT = """
    <!-- <script>const hidden = 1</script> -->
    <script setup lang="ts" generic="T extends List<string>">
    import Dock from './Dock.vue'
    /** How many boats are in. */
    const count: number = 0
    function moor() {}
    </script>
    <p>const text = {count}</p>
    <script>export const title = 'é'</script>
    <style>p { color: red }</style>
"""


@pytest.mark.parametrize("suffix", ["vue", "svelte"])
def test_only_the_scripts_are_read(suffix):
    assert [line.split()[1] for line in declared(suffix, TEXT)] == ["count", "moor", "title"]
    assert imported(suffix, TEXT) == [("./Dock.vue", "default", "Dock")]
    assert shown(suffix, TEXT, "count") == ("const count: number = 0", "How many boats are in.")
