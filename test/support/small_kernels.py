"""Short kernels on the arrays x and y and the integers n, m and lo."""

from contextlib import contextmanager

from fuzzing.builder import Builder

LOCAL = "!ascendc.local_tensor<*xf32>"


class Kernel(Builder):
    def __init__(self):
        super().__init__({"x": "f32", "y": "f32"})
        self.x, self.y = self.globals.values()

    def load(self, tile, start=0, count=64):
        self.call("data_copy_l2", tile, self.view(self.x, start), count)
        return tile

    def store(self, tile, start=0, count=64):
        self.call("data_copy_l2", self.view(self.y, start), tile, count)

    def copy(self, source, target):
        """Copies one row of 64 elements to another."""
        tile = self.load(self.automatic(64), self.arith("muli", source, 64))
        self.store(tile, self.arith("muli", target, 64))

    def get(self, tile, index=0):
        return self.call("local_tensor.get_value", tile, self.unsigned(index), result="f32")

    def put(self, tile, value, index=0):
        self.call("local_tensor.set_value", tile, self.unsigned(index), value)

    def cast(self, op, value, kind):
        value = self.value(value)
        return self.define(f"{op} {value.name} : {value.type} to {kind}", kind)

    def when(self, condition):
        return self.region(f"scf.if {condition.name} {{")

    @contextmanager
    def each_side(self, condition):
        """Gives a function that starts the other side."""
        with self.when(condition):
            yield lambda: self.emit("} else {")

    def placed(self, address, elements=256):
        names = f"{self.unsigned(address).name}, {self.unsigned(elements).name}"
        return self.define(f"ascendc.local_tensor_v2 veccalc, {names} : {LOCAL}", LOCAL)

    def signal(self, kind, event):
        self.emit(f"ascendc.{kind}_flag {event}, {self.value(0).name} : i32")

    def flag(self, event):
        self.signal("set", event)
        self.signal("wait", event)

    def queue(self, pipe, slots=1, size=256):
        queue = self.define("ascendc.queue : <vecin, 1>", "!ascendc.queue<vecin, 1>")
        operands = [queue, self.value(slots), self.value(size)]
        names, types = (", ".join(getattr(v, p) for v in operands) for p in ("name", "type"))
        self.emit(f"ascendc.pipe.init_queue {pipe.name}, {names} : {types}")
        return queue

    def pipe(self):
        return self.define("ascendc.pipe", "!ascendc.pipe")


def build(function):
    kernel = Kernel()
    function(kernel)
    return kernel.text()
