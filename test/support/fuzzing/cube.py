"""Random matrix products for a cube core, on placed tensors and with no flags."""

from contextlib import nullcontext

from fuzzing.builder import Builder

FRACTAL = 16
PITCH = 512  # The row length of every matrix in global memory.


class CubeKernel(Builder):
    def __init__(self, random):
        super().__init__({"a": "f16", "b": "f16", "c": "f32"})
        self.ends = {}
        rows, columns, depth = (random.choice([16, 32, 64]) for _ in range(3))
        self.sizes = rows, columns, depth
        self.tiles = [
            self.place("a1", "l1", rows * depth),
            self.place("b1", "l1", depth * columns),
            self.place("a2", "l0a", rows * depth),
            self.place("b2", "l0b", depth * columns),
            self.place("co1", "l0c", rows * columns, "f32"),
        ]
        steps = self.arith("addi", self.n, 1) if random.random() < 0.7 else random.randint(1, 4)
        keeps_b = random.random() < 0.3
        if keeps_b:
            self.load_b(0, 0)
        with self.loop(0, self.m) if random.random() < 0.7 else nullcontext(0) as tile:
            with self.loop(0, steps) as step:
                self.load_a(step)
                if not keeps_b:
                    self.load_b(step, tile)
                self.multiply(step)
            self.store(tile)

    def place(self, position, memory, elements, element="f16"):
        start = self.ends.get(memory, 0)
        self.ends[memory] = start + elements * (2 if element == "f16" else 4)
        kind = f"!ascendc.local_tensor<*x{element}>"
        address, size = self.unsigned(start), self.unsigned(elements)
        text = f"ascendc.local_tensor_v2 {position}, {address.name}, {size.name} : {kind}"
        return self.define(text, kind)

    def load(self, source, staged, operand, rows, columns, transposes):
        shape = (1, rows, columns, 0, PITCH, rows, 1, 0)
        self.call(
            "data_copy_nd2nz",
            staged,
            source,
            self.struct("nd2nz_params", ", ".join(["ui16"] * 8), *shape),
        )
        fields = "ui16, ui8, ui16, ui16, ui16, i1, ui8"
        with self.loop(0, rows // FRACTAL) as band:
            shape = (0, columns // FRACTAL, rows // FRACTAL, 0, 0, transposes, 0)
            self.call(
                "load_data_l0",
                self.view(operand, self.linear(0, [(band, FRACTAL * columns)])),
                self.view(staged, self.linear(0, [(band, FRACTAL * FRACTAL)])),
                self.struct("load_data_2d_params", fields, *shape),
            )

    def load_a(self, step):
        rows, _, depth = self.sizes
        source = self.view(self.globals["a"], self.linear(0, [(step, depth)]))
        self.load(source, self.tiles[0], self.tiles[2], rows, depth, False)

    def load_b(self, step, tile):
        _, columns, depth = self.sizes
        start = self.linear(0, [(step, depth * PITCH), (tile, columns)])
        source = self.view(self.globals["b"], start)
        self.load(source, self.tiles[1], self.tiles[3], depth, columns, True)

    def multiply(self, step):
        is_first = self.arith("cmpi eq", step, 0)
        fields = "ui16, ui16, ui16, i1, i1, i1"
        parameters = self.struct("mmad_params", fields, *self.sizes, False, False, is_first)
        self.call("mmad", self.tiles[4], self.tiles[2], self.tiles[3], parameters)

    def store(self, tile):
        rows, columns, _ = self.sizes
        fields = (
            "ui16, ui16, ui16, ui32, i1, !ascendc.quant_mode_t, ui64, ui16, ui16, ui16, ui8, i1"
        )
        shape = (columns, rows, rows, PITCH, False, 0, 0, 1, 0, 0, 0, False)
        self.call(
            "fixpipe",
            self.view(self.globals["c"], self.linear(0, [(tile, columns)])),
            self.tiles[4],
            self.struct("fixpipe_params_v220", fields, *shape),
            self.struct("fixpipe_config", "!ascendc.co2_layout", 1),
        )
