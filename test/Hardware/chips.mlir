// Chip files change what they name and inherit the rest; mistakes are located.
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{describe} = ascend-opt %s -o /dev/null --ascend-describe

// RUN: %{describe}=chip=910b3 2>&1 | FileCheck %s --check-prefix=BUILT-IN
// BUILT-IN: MTE2 for 175 + 350 cycles

// RUN: echo '{"extends": "910B4", "transfers": {"GM>UB": {"bytes_per_cycle": 128}}}' > fast.json
// RUN: %{describe}=chip=fast.json 2>&1 | FileCheck %s --check-prefix=FAST
// RUN: sed 's/{ascendc.global}/{ascendc.global, ascend.chip = "fast.json"}/' %s > named.mlir
// RUN: ascend-opt named.mlir --ascend-describe 2>&1 | FileCheck %s --check-prefix=FAST
// RUN: ascend-opt named.mlir --ascend-describe=chip=910B1 2>&1 | FileCheck %s --check-prefix=BUILT-IN
// FAST: MTE2 for 64 + 350 cycles

// RUN: not %{describe}=chip=310P 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: echo '{"extends": "310P"}' > bad.json
// RUN: not %{describe}=chip=bad.json 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: unknown chip '310P': give a chip file or one of 910B1, 910B2,

// RUN: not %{describe}=chip=absent.json 2>&1 | FileCheck %s --check-prefix=ABSENT
// ABSENT: error: {{.*}}absent.json{{.*}}No such file

// RUN: echo '{"name": ' > bad.json
// RUN: not %{describe}=chip=bad.json 2>&1 | FileCheck %s --check-prefix=SYNTAX
// SYNTAX: error: {{.*}}bad.json{{.*}}Unexpected EOF

// RUN: echo '{"memories": {"UB": {"size": 1}}}' > bad.json
// RUN: not %{describe}=chip=bad.json 2>&1 | FileCheck %s --check-prefix=TYPO
// TYPO: error: chip file 'bad.json': 'memories.UB.size' is not a field of a chip

// RUN: echo '{"transfers": {"GM>UB": {"bytes_per_cycle": 0}}}' > bad.json
// RUN: not %{describe}=chip=bad.json 2>&1 | FileCheck %s --check-prefix=ZERO
// ZERO: 'transfers.GM>UB.bytes_per_cycle' must be a whole number from 1 to

// RUN: echo '{"transfers": {"L1>FB": {"pipe": "FIX"}}}' > bad.json
// RUN: not %{describe}=chip=bad.json 2>&1 | FileCheck %s --check-prefix=NO-RATE
// NO-RATE: 'transfers.L1>FB.bytes_per_cycle' must be a whole number from 1 to

// RUN: echo '{"transfers": {"GM>UB": {"pipe": "V"}}}' > bad.json
// RUN: not %{describe}=chip=bad.json 2>&1 | FileCheck %s --check-prefix=PIPE
// PIPE: 'transfers.GM>UB.pipe' must be MTE2

// RUN: echo '{"memories": {"UB": {"bytes": 4096}}}' > bad.json
// RUN: not %{describe}=chip=bad.json 2>&1 | FileCheck %s --check-prefix=RESERVED
// RESERVED: 'memories.UB.reserved' must be a whole number from 0 to 4096

// RUN: echo '{"memories": {"L1": {"align": 48}}}' > bad.json
// RUN: not %{describe}=chip=bad.json 2>&1 | FileCheck %s --check-prefix=ALIGN
// ALIGN: 'memories.L1.align' must be a power of two

// RUN: echo '{"reserved_event_ids": [0]}' > bad.json
// RUN: not %{describe}=chip=bad.json 2>&1 | FileCheck %s --check-prefix=IDS
// IDS: 'reserved_event_ids' must leave id 0 free

!tile = !ascendc.local_tensor<*xf32>
!gm = !ascendc.global_tensor<*xf32>

func.func @load(%tile: !tile, %gm: !gm) attributes {ascendc.global} {
  %count = arith.constant 2048 : i32
  ascendc.data_copy_l2 %tile, %gm, %count : !tile, !gm, i32
  return
}
