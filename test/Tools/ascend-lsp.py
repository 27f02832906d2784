# RUN: %python %s
"""Talks to ascend-lsp as an editor does."""

import json
import subprocess

URI = "file:///schedule.mlir"
SCRIPT = """\
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %found = transform.ascend.get_kernels %root : (!transform.any_op) -> !transform.ascend.kernel
    %kernel = transform.ascend.normalize %found : !transform.ascend.kernel
    transform.loop.hoist_loop_invariant_subsets %kernel : !transform.ascend.kernel
    transform.yield
  }
}
"""
KERNEL = """\
func.func @kernel() attributes {ascendc.aicore, ascendc.global} {
  %core = ascendc.get_block_idx : i32
  return
}
"""


class Editor:
    def __init__(self):
        self.server = subprocess.Popen(
            ["ascend-lsp", "--log=error"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.text, self.version = "", 0

    def send(self, method, params, **fields):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **fields}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def receive(self):
        length = int(self.server.stdout.readline().removeprefix(b"Content-Length:"))
        self.server.stdout.readline()
        return json.loads(self.server.stdout.read(length))

    def request(self, method, params):
        self.send(method, params, id=1)
        return self.receive()["result"]

    def open(self, text):
        """Returns the diagnostics, each as its line and its message."""
        self.text, self.version = text, self.version + 1
        document = {"uri": URI, "languageId": "mlir", "version": self.version, "text": text}
        self.send("textDocument/didOpen", {"textDocument": document})
        diagnostics = self.receive()["params"]["diagnostics"]
        return [(d["range"]["start"]["line"], d["message"]) for d in diagnostics]

    def ask_after(self, prefix, method):
        """A request with the cursor at the end of the first `prefix` in the text."""
        lines = self.text[: self.text.index(prefix) + len(prefix)].split("\n")
        position = {"line": len(lines) - 1, "character": len(lines[-1])}
        return self.request(
            f"textDocument/{method}", {"textDocument": {"uri": URI}, "position": position}
        )

    def complete_after(self, prefix):
        """What is offered when the text has been typed as far as `prefix`."""
        self.open(self.text[: self.text.index(prefix) + len(prefix)] + "\n")
        return {item["label"] for item in self.ask_after(prefix, "completion")["items"]}


editor = Editor()
answer = editor.request("initialize", {"processId": 0, "capabilities": {}})
assert answer["capabilities"]["hoverProvider"]

assert editor.open(KERNEL) == []
assert '"ascendc.get_block_idx"' in editor.ask_after("ascendc.get_b", "hover")["contents"]["value"]
assert {"data_copy_l2", "set_flag"} <= editor.complete_after("= ascendc.")

assert editor.open(SCRIPT) == []
[definition] = editor.ask_after("normalize %f", "definition")
assert definition["range"]["start"] == {"line": 2, "character": 4}
assert {"ascend.multi_buffer", "tune.knob"} <= editor.complete_after("%found = transform.")

[(line, message)] = editor.open(SCRIPT.replace("normalize", "normalise"))
assert line == 3 and "normalise" in message, message

editor.request("shutdown", None)
editor.send("exit", None)
assert editor.server.wait() == 0
