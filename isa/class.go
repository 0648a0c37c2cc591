package isa

// A Class groups the opcodes that cost the same. The cycles are the machine's
// to state.
type Class uint8

// The cost classes.
const (
	ClassVALU       Class = iota // full-rate vector operations
	ClassCvt32                   // conversions with no f64 operand
	ClassTrans32                 // f32 rcp, rsq, sqrt, exp, log, sin and cos
	ClassMul32                   // 32-bit integer multiplies
	ClassQSAD                    // quad sums of differences
	ClassDiv32                   // f32 div_scale, div_fmas and div_fixup
	ClassFMA32                   // v_fma_f32
	ClassAdd64                   // f64 add, min, max, ldexp, fract, frexp and div_fixup
	ClassDivScale64              // v_div_scale_f64
	ClassCvt64                   // conversions to and from f64
	ClassInt64                   // 64-bit shifts and compares
	ClassMul64                   // f64 mul, fma, div_fmas and trig_preop
	ClassTrans64                 // f64 rcp, rsq and sqrt
	ClassInterp                  // parameter interpolation

	ClassSALU    // scalar arithmetic
	ClassSALU8   // saveexec and setreg
	ClassBranch  // branches, jumps, calls, forks and traps
	ClassNop     // s_nop
	ClassSleep   // s_sleep
	ClassControl // what uses no unit: s_waitcnt, s_barrier, s_setprio and the like
	ClassEnd     // s_endpgm
	ClassMessage // s_sendmsg and s_ttracedata

	ClassScalarLoad   // up to four dwords, s_memtime and s_dcache_inv
	ClassScalarLoad8  // eight dwords
	ClassScalarLoad16 // sixteen dwords

	ClassLDSRead32       // reads of up to a dword, swizzle, append and consume
	ClassLDSRead64       // read_b64 and read2_b32
	ClassLDSRead2x64     // read2_b64
	ClassLDSWrite32      // writes of up to a dword, and atomics with one dword of data
	ClassLDSWrite2x32    // write2_b32, and atomics with two dwords of data
	ClassLDSWrite64      // write_b64
	ClassLDSWrite2x64    // write2_b64, and 64-bit cmpst and mskor
	ClassLDSExchange2x64 // wrxchg2_b64
	ClassLDSSrc2x32      // 32-bit operations whose source is in LDS too
	ClassLDSSrc2x64      // their 64-bit forms
	ClassGDS             // opcodes that exist only on GDS

	ClassBufferLoad1   // one channel
	ClassBufferLoad2   // two channels
	ClassBufferLoad4   // three or four channels
	ClassBufferStore   // any width
	ClassBufferAtomic  // but for compare-swap
	ClassBufferCmpSwap // compare-swap
	ClassInvalidate    // buffer_wbinvl1
	ClassImageLoad     // loads, and image_get_resinfo
	ClassImageStore    // stores
	ClassImageAtomic   // atomics
	ClassImageSample   // samples, and image_get_lod
	ClassImageGather   // gathers
	ClassExport        // exp

	// NumClasses is one more than the last class of gfx6.
	NumClasses
)

// The cost classes that came after gfx6. FLAT, global and scratch opcodes have the buffer classes.
const (
	ClassMad64       = NumClasses + iota // v_mad_u64_u32 and v_mad_i64_i32
	ClassTrans16                         // f16 rcp, rsq, sqrt, exp, log, sin and cos
	ClassSwap                            // v_swap_b32
	ClassScalarStore                     // scalar stores and atomics
	ClassLDSRead128                      // read_b96 and read_b128
	ClassLDSWrite96                      // write_b96
	ClassLDSWrite128                     // write_b128
	ClassLDSPermute                      // ds_permute_b32 and ds_bpermute_b32
	ClassMatrix                          // MFMA and sparse MFMA; see Inst.Matrix
	ClassAccMove                         // moves to, from and between AGPRs
	ClassPacked32                        // operations on two f32, and v_pk_mov_b32
	ClassCvtSmall                        // conversions of one or two values; see Inst.Conversion
	ClassCvtSmall32                      // those of 32 values
	ClassLaneSwap                        // v_permlane16_swap_b32 and v_permlane32_swap_b32

	numAllClasses
)

// MaxClasses is above every Class of every generation: the length of a table by class.
const MaxClasses Class = 72

var classNames = [numAllClasses]string{
	"valu", "cvt32", "trans32", "mul32", "qsad", "div32", "fma32", "add64", "div_scale64",
	"cvt64", "int64", "mul64", "trans64", "interp",
	"salu", "salu8", "branch", "nop", "sleep", "control", "end", "message",
	"scalar_load", "scalar_load8", "scalar_load16",
	"lds_read32", "lds_read64", "lds_read2x64", "lds_write32", "lds_write2x32", "lds_write64",
	"lds_write2x64", "lds_exchange2x64", "lds_src2_32", "lds_src2_64", "gds",
	"buffer_load1", "buffer_load2", "buffer_load4", "buffer_store", "buffer_atomic", "buffer_cmpswap",
	"invalidate", "image_load", "image_store", "image_atomic", "image_sample", "image_gather", "export",
	"mad64", "trans16", "swap", "scalar_store", "lds_read128", "lds_write96", "lds_write128", "lds_permute",
	"matrix", "acc_move", "packed32", "cvt_small", "cvt_small32", "lane_swap",
}

// Classes returns the cost classes of the instruction set's opcodes, in rising order.
func (a Arch) Classes() (classes []Class) {
	var used [MaxClasses]bool
	for op := range a.Ops() {
		used[op.Class()] = true
	}
	for c := range numAllClasses {
		if used[c] {
			classes = append(classes, c)
		}
	}
	return classes
}

// IsTranscendental reports whether the class is that of rcp, sqrt and their like, of any width.
func (c Class) IsTranscendental() bool {
	return c == ClassTrans16 || c == ClassTrans32 || c == ClassTrans64
}

// String returns the class's key in a machine file.
func (c Class) String() string {
	if c >= numAllClasses {
		return "unknown"
	}
	return classNames[c]
}
