//===- QueueOps.td - Pipes, queues, scratch buffers and pools -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_QUEUEOPS_TD
#define ASCEND_DIALECT_ASCENDC_QUEUEOPS_TD

include "ascend/Dialect/AscendC/OpBase.td"

// Declarations

class Declare<string mnemonic, string text, dag res> : AscendC_Object<mnemonic, text, res> {
  let syntax = "attr-dict `:` type($" # !getdagname(res, 0) # ")";
}
def AscendC_QueueOp : Declare<"queue", "A queue with no memory yet", (outs AscendC_Queue:$queue)>;
def AscendC_QueBindOp : Declare<"que_bind", "A queue between two positions, with no memory yet",
    (outs AscendC_QueBind:$que_bind)>;
def AscendC_TbufOp
    : Declare<"tbuf", "A scratch buffer with no memory yet", (outs AscendC_Tbuf:$buffer)>;
def AscendC_TBufPoolOp
    : Declare<"tBufPool", "A pool with no memory yet", (outs AscendC_TbufPool:$tBufPool)>;
def AscendC_PipeOp
    : AscendC_Object<"pipe", "The owner of local memory and event ids", (outs AscendC_Pipe:$pipe)> {
  let syntax = "attr-dict";
}

// Giving out memory, from the pipe or from a pool

defvar OfPipe = (ins AscendC_Pipe:$pipe);
defvar OfPool = (ins AscendC_TbufPool:$bufPool);

// `ownerType` is how the syntax spells the owner's type, if at all.
multiclass Allocator<string prefix, dag owner, string ownerType> {
  defvar self = "$" # !getdagname(owner, 0);
  def InitBufferOp : AscendC_Method<prefix # ".init_buffer", "InitBuffer",
      "Gives a scratch buffer so many bytes",
      !con(owner, (ins AscendC_Tbuf:$buffer, Int:$length))> {
    let syntax = self # " `,` $buffer `,` $length attr-dict `:` " # ownerType #
                 " qualified(type($buffer)) `,` type($length)";
  }
  def InitQueueOp : AscendC_Method<prefix # ".init_queue", "InitBuffer",
      "Gives a queue `num` slots of so many bytes",
      !con(owner, (ins AnyQueue:$queue, Int:$num, Int:$length))> {
    let syntax = self # " `,` $queue `,` $num `,` $length attr-dict `:` " # ownerType #
                 " qualified(type($queue)) `,` type($num) `,` type($length)";
  }
  def ResetOp : AscendC_Method<prefix # ".reset", "Reset", "Takes all memory back", owner>;
}
defm AscendC_Pipe : Allocator<"pipe", OfPipe, "">;
defm AscendC_TbufPool : Allocator<"tbuf_pool", OfPool, "qualified(type($bufPool)) `,`">;

class InitBufPool<string prefix, dag owner>
    : AscendC_Method<prefix # ".init_buf_pool", "InitBufPool",
        "Gives a pool so many bytes, or those of `shareBuf`",
        !con(owner, OfPool, (ins Int:$len, Optional<AscendC_TbufPool>:$shareBuf)),
        (outs Int:$value)> {
  defvar self = "$" # !getdagname(owner, 0);
  let syntax = "`(` " # self # [{ `,` $bufPool `,` $len `)` attr-dict (`,` $shareBuf^)?
    `:` type(}] # self # [{) `,` qualified(type($bufPool)) `,` type($len)
    (`,` qualified(type($shareBuf))^)? `->` type($value)
  }];
}
def AscendC_PipeInitBufPoolOp : InitBufPool<"pipe", OfPipe>;
def AscendC_TbufPoolInitBufPoolOp : InitBufPool<"tbuf_pool", (ins AscendC_TbufPool:$origin)>;

def AscendC_PipeInitOp : AscendC_Method<"pipe.init", "Init", "Starts the pipe afresh", OfPipe>;
def AscendC_PipeDestroyOp : AscendC_Method<"pipe.destroy", "Destroy", "Ends the pipe", OfPipe>;
def AscendC_PipeGetBaseAddrOp : AscendC_Method<"pipe.get_base_addr", "GetBaseAddr",
    "The address of a memory", !con(OfPipe, (ins AscendC_TPositionAttr:$logicPos)),
    (outs AnyType:$value)> {
  let syntax = "$pipe `,` $logicPos attr-dict `:` type($value)";
}
def AscendC_PopStackBufferOp : AscendC_Call<"pop_stack_buffer",
    "PopStackBuffer<{tensor:element}, {pos}>", "Points a tensor at all memory not given out",
    (ins AscendC_TPositionAttr:$pos, Local:$tensor)> {
  let syntax = "$pos $tensor attr-dict `:` qualified(type($tensor))";
}

// Scratch buffers

def AscendC_TbufGetTensorOp : AscendC_Method<"tbuf.get_tensor", "Get<{tensor:element}>",
    "A scratch buffer, or its first `len` elements, as a tensor",
    (ins AscendC_Tbuf:$buffer, Optional<Int>:$len), (outs Local:$tensor)> {
  let syntax = [{
    $buffer attr-dict (`,` $len^)?
    `:` qualified(type($buffer)) `,` qualified(type($tensor)) (`,` type($len)^)?
  }];
}
def AscendC_TbufGetWithOffsetOp : AscendC_Method<"tbuf.get_with_offset",
    "GetWithOffset<{tensor:element}>", "`size` elements at a byte offset of a scratch buffer",
    (ins AscendC_Tbuf:$buffer, Int:$size, Int:$bufOffset), (outs Local:$tensor)> {
  let beforeResult = ",";
}

// Queues

class QueueMethod<string mnemonic, string api, string text, dag args = (ins), dag res = (outs)>
    : AscendC_Method<"que_bind." # mnemonic, api, text, !con((ins AnyQueue:$queue), args), res> {
  let beforeResult = ",";
}

multiclass Take<string mnemonic, string api, string text> {
  def Op : QueueMethod<mnemonic, api # "<{tensor:element}>", text, (ins), (outs Local:$tensor)>;
  def InPlaceOp : QueueMethod<mnemonic # "_in_place", api # "<{tensor:element}>",
                              text # ", into a given tensor", (ins Local:$tensor)>;
}
defm AscendC_QueBindAllocTensor : Take<"alloc_tensor", "AllocTensor", "Takes a free slot">;
defm AscendC_QueBindDequeTensor : Take<"deque_tensor", "DeQue", "Takes the oldest queued slot">;
def AscendC_QueBindEnqueTensorOp
    : QueueMethod<"enque_tensor", "EnQue", "Hands a slot to the consumer", (ins Local:$tensor)>;
def AscendC_QueBindFreeTensorOp
    : QueueMethod<"free_tensor", "FreeTensor", "Hands a slot back", (ins Local:$tensor)>;

defvar UserPositions = (ins AscendC_TPositionAttr:$srcUserPos, AscendC_TPositionAttr:$dstUserPos);
def AscendC_QueBindEnqueTensorPosOp : QueueMethod<"enque_tensor_pos",
    "EnQue<{srcUserPos}, {dstUserPos}>", "enque_tensor, between the pipes of two positions",
    !con((ins Local:$tensor), UserPositions)> {
  let syntax = [{
    $queue `,` $tensor `,` $srcUserPos `,` $dstUserPos attr-dict
    `:` qualified(type($queue)) `,` qualified(type($tensor))
  }];
}
def AscendC_QueBindDequeTensorPosOp : QueueMethod<"deque_tensor_pos",
    "DeQue<{srcUserPos}, {dstUserPos}, {tensor:element}>",
    "deque_tensor, between the pipes of two positions", UserPositions, (outs Local:$tensor)> {
  let syntax = [{
    $queue `,` $srcUserPos `,` $dstUserPos attr-dict
    `:` qualified(type($queue)) `,` qualified(type($tensor))
  }];
}

class Query<string mnemonic, string api, string text>
    : QueueMethod<mnemonic, api, text, (ins), (outs Int:$value)>;
def AscendC_QueBindGetTensorCountInQueOp
    : Query<"get_tensor_count_in_que", "GetTensorCountInQue", "How many slots are queued">;
def AscendC_QueBindHasIdleBufferOp
    : Query<"has_idle_buffer", "HasIdleBuffer", "Whether a slot is free">;
def AscendC_QueBindHasTensorInQueOp
    : Query<"has_tensor_in_que", "HasTensorInQue", "Whether a slot is queued">;
def AscendC_QueBindVacantInQueOp
    : Query<"vacant_in_que", "VacantInQue", "Whether another slot can be queued">;

def AscendC_QueBindDestroyOp : QueueMethod<"destroy", "Destroy", "Ends a queue">;
def AscendC_QueBindInitBufHandleOp : QueueMethod<"init_buf_handle", "InitBufHandle",
    "Gives one slot memory from a custom pool",
    (ins AnyType:$bufPool, UI32:$index, AnyType:$bufhandle, I32:$curPoolAddr, UI32:$len)>;
def AscendC_QueBindInitStartBufHandleOp : QueueMethod<"init_start_buf_handle",
    "InitStartBufHandle", "Names the first of a queue's slots",
    (ins AnyType:$startBufhandle, UI8:$num, UI32:$len)>;
def AscendC_ToQueBindOp : AscendC_Op<"to_que_bind", "{result:type}& {result:name} = {source}",
    "A queue as its base class", (ins AnyQueue:$source), (outs AscendC_QueBind:$result)> {
  let beforeResult = ",";
}

#endif // ASCEND_DIALECT_ASCENDC_QUEUEOPS_TD
