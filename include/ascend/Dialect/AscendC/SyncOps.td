//===- SyncOps.td - Flags and barriers ------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_SYNCOPS_TD
#define ASCEND_DIALECT_ASCENDC_SYNCOPS_TD

include "ascend/Dialect/AscendC/OpBase.td"

// Between the pipes of a core

class Flag<string mnemonic, string api, string text>
    : AscendC_Call<mnemonic, api # "<{event}>", text,
                   (ins AscendC_HardEventAttr:$event, Int:$eventId)> {
  let syntax = "$event `,` $eventId attr-dict `:` type($eventId)";
}
def AscendC_SetFlagOp
    : Flag<"set_flag", "SetFlag", "Sets a flag once the source pipe has finished its work">;
def AscendC_WaitFlagOp
    : Flag<"wait_flag", "WaitFlag", "Holds the target pipe until a flag is set, and clears it">;

def AscendC_PipeBarrierOp : AscendC_Call<"pipe_barrier", "PipeBarrier<{pipe}>",
    "Holds a pipe, or all, until its earlier work is done", (ins AscendC_PipeAttr:$pipe)> {
  let syntax = "$pipe attr-dict";
}
def AscendC_DataSyncBarrierOp : AscendC_Call<"data_sync_barrier", "DataSyncBarrier<{memDsbType}>",
    "Waits for earlier memory accesses", (ins AscendC_MemDsbTAttr:$memDsbType)>;

class TakeEventId<string mnemonic, string api, string text>
    : AscendC_Method<mnemonic, api # "<{event}>", text,
        (ins AscendC_Pipe:$pipe, AscendC_HardEventAttr:$event), (outs Signless:$event_id)> {
  let syntax = "$pipe `,` $event attr-dict `:` type($event_id)";
}
def AscendC_PipeAllocEventIdOp
    : TakeEventId<"pipe.alloc_event_id", "AllocEventID", "Reserves a free event id">;
def AscendC_PipeFetchEventIdOp
    : TakeEventId<"pipe.fetch_event_id", "FetchEventID", "A free event id, not reserved">;
def AscendC_PipeReleaseEventIdOp : AscendC_Method<"pipe.release_event_id",
    "ReleaseEventID<{event}>", "Frees an event id",
    (ins AscendC_Pipe:$pipe, Int:$id, AscendC_HardEventAttr:$event)>;

// Between cores

class CrossCoreFlag<string mnemonic, string api, string text>
    : AscendC_Call<mnemonic, api # "<{modeId}, {pipe}>", text,
                   (ins Int:$flagId, UI8Attr:$modeId, AscendC_PipeAttr:$pipe)> {
  let syntax = "$flagId `,` $modeId `,` $pipe attr-dict `:` type($flagId)";
}
def AscendC_CrossCoreSetFlagOp
    : CrossCoreFlag<"cross_core_set_flag", "CrossCoreSetFlag", "Signals other cores">;
def AscendC_CrossCoreWaitFlagOp
    : CrossCoreFlag<"cross_core_wait_flag", "CrossCoreWaitFlag", "Waits for other cores' signal">;
def AscendC_FftsCrossCoreSyncOp : AscendC_Op<"ffts_cross_core_sync", "ffts_cross_core_sync({...})",
    "Signals other cores with a raw message", (ins AscendC_PipeAttr:$pipe, Int:$config)>;
def AscendC_SetFftsBaseAddrOp : AscendC_Op<"set_ffts_base_addr", "set_ffts_base_addr(*{address})",
    "Says where signals between cores go", (ins AnyMemRef:$address)>;

defvar Workspaces = (ins Global:$gmWorkspace, Local:$ubWorkspace);
defvar Mailbox = !con(Workspaces, (ins Int:$blockIdx, Int:$eventId, UnitAttr:$isAIVOnly));
def AscendC_IbSetOp : AscendC_Call<"ib_set", "IBSet", "Sets a flag in global memory", Mailbox>;
def AscendC_IbWaitOp
    : AscendC_Call<"ib_wait", "IBWait", "Waits for a flag in global memory", Mailbox>;
def AscendC_SyncAllSoftOp : AscendC_Call<"sync_all_soft", "SyncAll",
    "A barrier of all cores, through global memory",
    !con(Workspaces, (ins Int:$usedCores, UnitAttr:$isAIVOnly))>;
def AscendC_SyncAllHardOp : AscendC_Call<"sync_all_hard", "SyncAll",
    "A barrier of all cores, in hardware", (ins UnitAttr:$isAIVOnly)> {
  let syntax = "attr-dict";
}

let syntax = "$gmWorkspace `,` $ubWorkspace attr-dict `:` type($gmWorkspace) `,` type($ubWorkspace)"
in {
def AscendC_NotifyNextBlockOp
    : AscendC_Call<"notify_next_block", "NotifyNextBlock", "Lets the next core go on", Workspaces>;
def AscendC_WaitPreBlockOp
    : AscendC_Call<"wait_pre_block", "WaitPreBlock", "Waits for the previous core", Workspaces>;
}

#endif // ASCEND_DIALECT_ASCENDC_SYNCOPS_TD
