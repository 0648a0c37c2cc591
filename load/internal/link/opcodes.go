package link

import "github.com/gcnca/gcnca/isa"

// The opcodes that build, move and spill a call's address.
var (
	sGetPC           = isa.MustOp("s_getpc_b64")
	sMov32           = isa.MustOp("s_mov_b32")
	sMov64           = isa.MustOp("s_mov_b64")
	sAddU32          = isa.MustOp("s_add_u32")
	sAddI32          = isa.MustOp("s_add_i32")
	sSubU32          = isa.MustOp("s_sub_u32")
	sSubI32          = isa.MustOp("s_sub_i32")
	sMovK            = isa.MustOp("s_movk_i32")
	sAddK            = isa.MustOp("s_addk_i32")
	sSelect32        = isa.MustOp("s_cselect_b32")
	sSelect64        = isa.MustOp("s_cselect_b64")
	sLoadPair        = isa.MustOp("s_load_dwordx2")
	vReadLane        = isa.MustOp("v_readlane_b32")
	vWriteLane       = isa.MustOp("v_writelane_b32")
	vMov             = isa.MustOp("v_mov_b32")
	bufferStoreDword = isa.MustOp("buffer_store_dword")
	bufferLoadDword  = isa.MustOp("buffer_load_dword")
)
