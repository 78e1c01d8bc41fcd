"""A binary heap of the tries that a search has yet to make, cheapest first."""

from geom.jit.decorators import step
from geom.jit.structs import Pointer, Struct, copy_record


class Offer(Struct):
    """A leg from a label to a node; or with no node, a label that is ready to be settled."""

    key: float
    label: int
    node: int
    leg: int


class Heap(Struct):
    offers: Pointer[Offer]
    count: int
    room: int


@step
def push(heap: Heap, key: float, label: int, node: int, leg: int) -> None:
    """A full heap drops the offer."""
    if heap.count == heap.room:
        return
    i, heap.count = heap.count, heap.count + 1
    while i and heap.offers[(i - 1) // 2].key > key:
        copy_record(heap.offers[i], heap.offers[(i - 1) // 2])
        i = (i - 1) // 2
    offer = heap.offers[i]
    offer.key, offer.label, offer.node, offer.leg = key, label, node, leg


@step
def pop(heap: Heap) -> tuple[float, int, int, int]:
    first = heap.offers[0]
    taken = first.key, first.label, first.node, first.leg
    heap.count -= 1
    i, last = 0, heap.offers[heap.count]
    while 2 * i + 1 < heap.count:
        child = 2 * i + 1
        child += child + 1 < heap.count and heap.offers[child + 1].key < heap.offers[child].key
        if heap.offers[child].key >= last.key:
            break
        copy_record(heap.offers[i], heap.offers[child])
        i = child
    copy_record(heap.offers[i], last)
    return taken
